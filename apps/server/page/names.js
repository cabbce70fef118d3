// The classes' names: what a person means by one, each one's key and colour, and renaming.
import {button, byId} from './dom.js';
import {classNames, store} from './server.js';

/** The class that is `typed`, in whatever letter case; or else `typed` itself. */
export function classNamed(typed) {
  const names = classNames();
  return names.includes(typed) ? typed : names.find(name => name.toLowerCase() === typed.toLowerCase()) || typed;
}

/**
 * Hands `take` the class that is meant by `typed`. The start of just one name is completed, and a new class is asked
 * about first. Where new names are `expected`, it asks only if `typed` could be the start of an old one.
 */
export function withClass(typed, take, expected = false) {
  const names = classNames();
  const begun = names.filter(name => name.toLowerCase().startsWith(typed.toLowerCase()));
  if (names.includes(classNamed(typed))) return take(classNamed(typed));
  if (begun.length === 1 && !expected) return take(begun[0]);
  if (begun.length === 0 && (expected || names.length === 0)) return take(typed);
  const choice = (text, name) => button(text, () => {
    byId('which').close();
    take(name);
  });
  byId('which-title').textContent = `There is no class ${typed}`;
  byId('which-choices').replaceChildren(...begun.slice(0, 10).map(name => choice(name, name)),
    choice(`Make the new class ${typed}`, typed));
  return byId('which').showModal();
}

/** Every class that this tab has met, in the order of their keys. One that is gone leaves a gap. */
const places = JSON.parse(sessionStorage.getItem(`${location.pathname}places`) || '[]');
let placed = [];
let placedFor = null;

/** A class keeps its place, and so its key and colour, when it is renamed, and when others are merged or deleted. */
export function placeOf(name) {
  if (placedFor !== store.status) {
    const names = classNames();
    const gone = placed.filter(old => !names.includes(old));
    for (const fresh of names.filter(one => !places.includes(one)))
      places[gone.length > 0 ? places.indexOf(gone.shift()) : places.length] = fresh;
    [placed, placedFor] = [names, store.status];
    sessionStorage.setItem(`${location.pathname}places`, JSON.stringify(places));
  }
  return places.indexOf(name);
}

export const keyOf = name => placeOf(name) < 10 ? `${(placeOf(name) + 1) % 10}` : '·';

/** Steps of the golden angle keep neighbouring classes far apart. */
export function tinted(node, className) {
  node.style.setProperty('--hue', (215 + 137.5 * placeOf(className)) % 360);
  return node;
}

/** Asks for another name for the class `from`, and hands it to `take`. An empty one deletes the class. */
export function askForName(from, take) {
  const input = byId('rename-name');
  const target = () => classNamed(input.value.trim()) === from ? input.value.trim() : classNamed(input.value.trim());
  const finish = to => {
    byId('rename').close();
    take(to);
  };
  input.oninput = () => {
    const merges = target() !== from && classNames().includes(target());
    byId('rename-go').textContent = merges ? 'Merge' : 'Rename';
    byId('rename-note').textContent = merges ? `Its pictures will join ${target()}.`
      : 'Give the name of another class to merge the two. Deleting takes its labels away. Undo reverses any of these.';
  };
  byId('rename-form').onsubmit = event => {
    event.preventDefault();
    if (target()) finish(target());
  };
  byId('remove-class').onclick = () => finish('');
  byId('rename-title').textContent = `Rename or merge ${from}`;
  input.value = from;
  input.oninput();
  byId('rename').showModal();
  input.select();
}
