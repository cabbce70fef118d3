// The ways of looking at the folder. Each loads its own cards.
import {acceptTheRest, label, skip} from './actions.js';
import {button, byId, element, number, onEntry} from './dom.js';
import {edit, edits} from './edits.js';
import {grid, isOpen, refreshCards, select, selection, showSections} from './grid.js';
import {askForName, withClass} from './names.js';
import {call, classNames, onChange, refreshStatus, store} from './server.js';

const GROUP = 8;
const BATCH = 21;
const PAGE = 105;
const MOST = 5000;
/** After a batch its ticks stay this long, which also gives the model time to take them in. */
const PAUSE_MS = 450;

const isReading = () => store.status.measured < store.status.pictures;
const list = async (name, values) => [{cards: await call(name, values)}];

function groupSection(group) {
  const section = {cards: group.cards};
  const chosen = () => {
    const selected = section.cards.filter(card => card.selected);
    return selected.length > 0 ? selected : section.cards.filter(isOpen);
  };
  const input = element('input', {placeholder: 'Name this group…', ariaLabel: 'Class of this group', maxLength: 100});
  input.setAttribute('list', 'class-names');
  section.head = element('div', {className: 'group-head'},
    element('h3', {}, `${section.cards.length} of ${number(group.size)} alike`),
    onEntry(element('form', {autocomplete: 'off'}, input), typed => {
      const cards = chosen();
      withClass(typed, name => label(cards, () => name), true);
    }),
    button('Select', () => select(section.cards, !section.cards.every(card => card.selected))),
    button('Skip', () => skip(section.cards)));
  return section;
}

/** The ids of the pictures that were shown as random ones. See `offersGuess`. */
const tests = new Set(JSON.parse(sessionStorage.getItem(`${location.pathname}tests`) || '[]'));

function asTest(card) {
  tests.add(card.id);
  sessionStorage.setItem(`${location.pathname}tests`, JSON.stringify([...tests]));
  return {...card, isTest: true, tag: card.guess ? 'random' : ''};
}

/** A random picture that turns up in another view keeps its guess hidden. */
const keepHidden = card => ({...card, isTest: tests.has(card.id)});

async function suggested() {
  const cards = await call('next', {count: BATCH});
  const chosen = cards.filter(card => card.reason !== 'random');
  // Sorted by guess, since a wrong guess stands out among right ones of the same class.
  chosen.sort((a, b) => classNames().indexOf(a.guess) - classNames().indexOf(b.guess) || b.confidence - a.confidence);
  return [{cards: [...cards.filter(card => card.reason === 'random').map(asTest), ...chosen]}];
}

/** Returns to the last view that has a tab, as it was left. */
async function goBack() {
  await show(current.tab, {}, current.tabSections);
  await refreshCards();
}

export function openRename(from) {
  askForName(from, async to => {
    const what = !to ? `deleting ${from}`
      : classNames().includes(to) ? `merging ${from} into ${to}` : `renaming ${from}`;
    const isShown = () => current.name === 'members' && current.values.name === from;
    if (await edit('rename-class', {from, to}, what) && isShown())
      show(to ? 'members' : current.tab, {name: to, guessed: false});
  });
}

const views = {
  groups: {
    title: () => 'Start with the look-alikes',
    hint: () => 'Name a group to label the pictures shown. If some do not belong, select the ones that do first.',
    load: async () => (await call('groups', {count: GROUP})).map(groupSection),
    empty: () => isReading() ? 'The first groups appear in a moment. Suggested has pictures to label already.'
      : 'Every group has a label. Go on with the suggestions.',
    actions: () => [button('Go on to suggestions', () => show('next'))],
    then: 'next',
  },
  next: {
    title: () => 'Most worth labelling',
    hint: () => 'Label the random ones, which measure the error. Correct the wrong guesses, then accept the rest.',
    load: suggested,
    empty: () => 'Every picture is labelled or skipped. Save the model.',
    actions: () => [button('New suggestions', () => show('next')), button('Accept the rest', acceptTheRest, 'primary')],
    acceptsAll: true,
    keepsGuesses: true,
    then: 'next',
  },
  random: {
    title: () => 'Spot check',
    hint: () => 'Drawn at random, to narrow the error’s interval. The guesses are hidden, so they cannot sway you.',
    load: async () => [{cards: (await call('random', {count: BATCH})).map(card => ({...asTest(card), tag: ''}))}],
    empty: () => 'Every picture is labelled or skipped.',
    keepsGuesses: true,
    then: 'random',
  },
  suspects: {
    title: () => 'Likely mistakes',
    hint: () => 'A model that has not seen these disagrees with their label. Accept its guess, or keep yours.',
    load: ({count}) => list('suspects', {count}),
    empty: () => 'No label looks wrong.',
    showsDoubt: true,
    paged: true,
  },
  skipped: {
    title: () => 'Skipped',
    hint: () => 'These are not asked for again, but you can still label them.',
    load: ({count}) => list('skipped', {count}),
    empty: () => 'Nothing was skipped.',
    paged: true,
  },
  members: {
    title: ({name, guessed}) => `${guessed ? 'Guessed' : 'Labelled'} as ${name}`,
    hint: () => 'The most doubtful come first.',
    load: ({name, guessed, count}) => list('members', {name, guessed, count}),
    empty: () => 'There are none yet.',
    actions: ({name, guessed}) => [
      button(guessed ? 'Show your labels' : 'Show the model’s guesses',
        () => show('members', {name, guessed: !guessed})),
      button('Rename or merge', () => openRename(name))],
    showsDoubt: true,
    paged: true,
  },
  alike: {
    title: ({card}) => `Look-alikes of ${card.name.split('/').pop()}`,
    hint: () => 'The nearest come first. Shift-click selects a run.',
    load: async ({card, count}) => [{cards: [
      {...(await call('cards', {ids: [card.id]}))[0], tag: 'this one'},
      ...await call('alike', {id: card.id, count: count - 1})].map(keepHidden)}],
    actions: () => [button('Back', goBack)],
    paged: true,
  },
  reversed: {
    title: ({title}) => title,
    hint: () => 'These are as they were before that step.',
    load: async ({cards}) => [{cards: cards.map(keepHidden)}],
    actions: () => [button('Back', () => show(current.tab))],
    then: 'next',
  },
};

/** `tab` is the last view that has a tab. `wasOpen` says whether the view ever had a card left to label. */
export const current = {name: '', view: {}, values: {}, tab: 'groups', revision: -1, wasOpen: false, isLeaving: false};
let asked = 0;
let settled = 0;

export async function show(name, given = {}, kept = null) {
  const view = views[name];
  const values = {count: PAGE, ...given};
  const turn = ++asked;
  const revision = store.status.revision;
  const sections = kept || await view.load(values).catch(() => null);
  if (turn !== asked) return;
  settled = turn;
  if (!sections) return;

  const tab = document.querySelector(`nav [data-view="${name}"]`);
  Object.assign(current, {name, view, values, revision, tab: tab ? name : current.tab, wasOpen: false});
  current.lackedGuesses = name === 'next' && sections.every(section => section.cards.every(card => !card.guess));
  if (tab) current.tabSections = sections;
  Object.assign(grid, {showsDoubt: Boolean(view.showsDoubt), keepsGuesses: Boolean(view.keepsGuesses)});
  for (const other of document.querySelectorAll('nav button')) other.ariaCurrent = other === tab ? 'page' : null;
  history.replaceState(null, '', `#${current.tab}`);
  byId('view-title').textContent = view.title(values);
  byId('view-hint').textContent = view.hint();
  byId('view-actions').replaceChildren(...view.actions ? view.actions(values) : []);
  const top = given.count ? byId('scroller').scrollTop : 0;
  showSections(sections);
  byId('scroller').scrollTop = top;
  byId('empty').hidden = grid.cards.length > 0;
  byId('empty').textContent = grid.cards.length > 0 ? '' : view.empty();
  const hasMore = view.paged && grid.cards.length === values.count && values.count < MOST;
  const showMore = () => show(name, {...values, count: Math.min(MOST, 2 * values.count)});
  byId('view-end').replaceChildren(...hasMore ? [button('Show more', showMore)] : []);
}

const isFinished = () => current.wasOpen && edits.pending === 0 && !grid.cards.some(isOpen);

/** Suggestions from before there was a model are only random. Once work on them has begun, they stay. */
const isOutdated = () => current.lackedGuesses && grid.cards.some(card => card.guess) && grid.cards.every(isOpen) &&
  selection().length === 0 && !document.querySelector('dialog[open]');

/** A batch that is finished gives way to the next, and a view that is empty fills as soon as it can. */
function keepUp() {
  if (!current.name) return;
  if (grid.cards.some(isOpen)) current.wasOpen = true;
  if ((grid.cards.length === 0 || isOutdated()) && current.revision !== store.status.revision && settled === asked)
    show(current.name, current.values);
  if (!current.view.then || !isFinished() || current.isLeaving) return;
  const turn = asked;
  current.isLeaving = true;
  setTimeout(async () => {
    await refreshStatus().catch(() => null);
    if (turn === asked && isFinished()) await show(current.view.then);
    current.isLeaving = false;
  }, PAUSE_MS);
}

export function startViews() {
  const tabs = [...document.querySelectorAll('nav button')];
  for (const tab of tabs) tab.onclick = () => show(tab.dataset.view);
  onChange(keepUp);
  const named = tabs.map(tab => tab.dataset.view).find(name => location.hash === `#${name}`);
  const {labelled, classes} = store.status;
  return show(named || (labelled === 0 || classes.length < 2 ? 'groups' : 'next'));
}
