// What can be done to cards. Each is one edit, which says what it is, for Undo.
import {countOf} from './dom.js';
import {edit} from './edits.js';
import {grid, isOpen, moveOn, offersGuess} from './grid.js';

const idsOf = cards => cards.map(card => card.id);
const picturesOf = cards => countOf(cards.length, 'picture');

function apply(name, cards, what, values = {ids: idsOf(cards)}) {
  if (cards.length === 0) return;
  edit(name, values, what, idsOf(cards));
  moveOn(cards);
}

export function label(cards, labelOf) {
  const labels = cards.map(card => ({id: card.id, label: labelOf(card)}));
  const [name, other] = new Set(labels.map(one => one.label));
  const what = name ? `labelling ${picturesOf(cards)}${other ? '' : ` as ${name}`}`
    : `unlabelling ${picturesOf(cards)}`;
  apply('label', cards, what, {labels});
}

export function skip(cards) {
  const unlabelled = cards.filter(card => !card.label);
  apply('skip', unlabelled, `skipping ${picturesOf(unlabelled)}`);
}

export function keep(cards) {
  const doubted = cards.filter(card => card.label && offersGuess(card));
  apply('confirm', doubted, `keeping ${countOf(doubted.length, 'label')}`);
}

export const accept = cards => label(cards.filter(offersGuess), card => card.guess);
export const acceptTheRest = () => accept(grid.cards.filter(card => isOpen(card) && card.node.wasSeen));
