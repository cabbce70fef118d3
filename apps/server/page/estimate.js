// How good the model is so far, where it is weak, and whether to go on.
import {byId, number, percent, redraw} from './dom.js';
import {onChange, store} from './server.js';

/** An interval that is wider than this is shown in the place of the point estimate. */
const NARROW = 0.1;

/** The estimates that this tab has seen, as [labels, the top of the range]. */
const past = JSON.parse(sessionStorage.getItem(`${location.pathname}estimates`) || '[]');

const upTo = share => `${Math.ceil(100 * share)}\u00a0%`;

function trend() {
  const {labelled, learning, estimate: {known, high}} = store.status;
  if (!known) return '';
  if (!learning && (past.length === 0 || labelled >= past.at(-1)[0] + 10)) {
    past.push([labelled, high]);
    sessionStorage.setItem(`${location.pathname}estimates`, JSON.stringify(past));
  }
  const earlier = past.findLast(([labels]) => labels <= 0.7 * labelled);
  return earlier ? `At ${number(earlier[0])} labels it was up to ${upTo(earlier[1])}.` : '';
}

function weakest() {
  const missed = one => one.missed / one.labelled;
  const weak = store.status.classes.filter(one => one.missed >= 2 && missed(one) >= 0.2);
  const names = weak.sort((a, b) => missed(b) - missed(a)).slice(0, 3)
    .map(one => `${one.name} (${one.missed} of ${one.labelled} missed)`);
  return names.length > 0 ? `Weakest: ${names.join(', ')}.` : '';
}

function drawEstimate() {
  const {known, least, checked, wrong, skipped, low, high} = store.status.estimate;
  const isWide = high - low > NARROW;
  const texts = [percent(wrong / checked), `${Math.floor(100 * low)} to ${upTo(high)}`];
  byId('error-figure').textContent = known ? texts[isWide ? 1 : 0] : '–';
  byId('error-range').textContent = !known ? '' : isWide ? 'likely' : `likely ${texts[1]}`;
  byId('error-range').title = '95 % interval';
  const passed = skipped > 0 ? ` The range takes ${skipped} skipped ones for wrong.` : '';
  const onward = isWide ? 'narrow the range with Spot check' : 'label more';
  const advice = `Stop if ${upTo(high)} would do; or else ${onward}.`;
  const notes = known ? [`${wrong} wrong of ${checked} random labels.${passed}`, trend(), weakest(), advice]
    : [`Needs two classes and ${least} random labels; it has ${checked}. They come with the suggestions.`, weakest()];
  redraw(byId('error-note'), notes, () => [notes.filter(Boolean).join(' ')]);
  byId('error-scale').hidden = !known;
  const end = high > 0.5 ? 1 : 0.5;
  Object.assign(byId('error-band').style, {left: `${100 * low / end}%`, width: `${100 * (high - low) / end}%`});
  byId('error-mark').style.left = `${100 * wrong / Math.max(1, checked) / end}%`;
}

export const startEstimate = () => onChange(drawEstimate);
