// What surrounds the pictures: the header, the classes and the notices.
import {label} from './actions.js';
import {button, byId, countOf, element, number, onEntry, redraw} from './dom.js';
import {edit, edits, forgetRefusal, settleFailed} from './edits.js';
import {selection, targets} from './grid.js';
import {classNamed, keyOf, tinted} from './names.js';
import {announce, classNames, onChange, store, wording} from './server.js';
import {current, openRename, show} from './views.js';

function drawHeader() {
  const {folder, labelled, pictures, groups, suspects, skipped} = store.status;
  document.title = `${folder} – svmtool label`;
  byId('folder').textContent = folder;
  byId('tally').textContent = `${number(labelled)} of ${number(pictures)} labelled`;
  const [text, className] = edits.pending > 0 ? ['Saving…', 'faint'] : edits.failed.length > 0 ? ['Not saved', 'is-bad']
    : store.lost ? ['Stopped', 'is-bad'] : [labelled > 0 ? '✓ Labels saved' : '', 'is-good'];
  byId('stored').className = className;
  redraw(byId('stored'), text, () => [text]);
  for (const [name, count] of Object.entries({groups, suspects, skipped}))
    redraw(byId(`count-${name}`), count, () => count > 0 ? [number(count)] : []);
}

function classRow(name) {
  const key = element('kbd', {}, keyOf(name));
  // With nothing to label, a click must not change the picture that merely has the cursor.
  const canLabel = () => selection().length > 0 || targets().some(card => !card.label);
  const open = () => show('members', {name, guessed: false});
  const pick = button(key, () => canLabel() ? label(targets(), () => name) : open(), 'pick');
  pick.append(element('span', {className: 'name'}, name));
  pick.title = `Label as ${name}`;
  const review = button('', open, 'review');
  const rename = Object.assign(button('⋯', () => openRename(name), 'edit'), {title: 'Rename, merge or delete'});
  rename.ariaLabel = `Rename, merge or delete ${name}`;
  return tinted(element('li', {}, pick, review, rename), name);
}

function drawClasses() {
  const names = classNames();
  redraw(byId('classes'), names, () => names.map(classRow));
  redraw(byId('class-names'), names, () => names.map(value => element('option', {value})));
  store.status.classes.forEach(({name, labelled, guessed}, place) => {
    const row = byId('classes').children[place];
    const review = row.querySelector('.review');
    row.classList.toggle('is-open', current.name === 'members' && current.values.name === name);
    review.title = `Review: ${number(labelled)} labelled, ${number(guessed)} guessed`;
    redraw(review, labelled, () => [`${number(labelled)} ›`]);
  });
}

function drawProgress() {
  const {measured, pictures} = store.status;
  byId('measuring').hidden = measured >= pictures;
  Object.assign(byId('measured'), {max: Math.max(1, pictures), value: measured});
  byId('measured-note').textContent = `${number(measured)} of ${number(pictures)}. You can label meanwhile.`;
}

const dismissed = new Set();

function notices() {
  const {failure, vanished, warnings} = store.status;
  const found = [];
  if (store.lost) {
    found.push({error: true, actions: {},
      text: 'svmtool label has stopped. All that was shown as saved is in the sheet. Run it again to go on.'});
  }
  if (failure) found.push({error: true, text: wording(failure), actions: {}});
  if (edits.failed.length > 0) {
    found.push({error: true, actions: {'Try again': () => settleFailed(true), 'Discard': () => settleFailed(false)},
      text: `${countOf(edits.failed.length, 'change')} not saved: ${edits.failed[edits.failed.length - 1].reason}`});
  }
  if (edits.refusal) found.push({error: true, text: edits.refusal, actions: {'OK': forgetRefusal}});
  if (vanished > 0) {
    const settle = restore => () => edit('vanished', {restore});
    found.push({actions: {'Put back': settle(true), 'Leave out': settle(false)},
      text: `Another program undid ${countOf(vanished, 'label')} in the sheet, perhaps by saving an older copy.`});
  }
  const dismiss = text => {
    dismissed.add(text);
    announce();
  };
  const fresh = warnings.filter(text => !dismissed.has(text));
  return found.concat(fresh.map(text => ({text, actions: {'OK': () => dismiss(text)}})));
}

function drawNotices() {
  const shown = notices();
  redraw(byId('notices'), shown.map(notice => notice.text), () => shown.map(({error, text, actions}) =>
    element('div', {className: error ? 'notice is-error' : 'notice'}, element('span', {}, text),
      ...Object.entries(actions).map(([name, action]) => button(name, action)))));
}

function startSizes() {
  const slider = byId('card-size');
  slider.value = sessionStorage.getItem('card-size') || slider.value;
  slider.oninput = () => {
    document.body.style.setProperty('--card', `${slider.value}px`);
    sessionStorage.setItem('card-size', slider.value);
  };
  slider.onpointerup = () => slider.blur(); // The keys are for the pictures.
  slider.oninput();
}

export function startFrame() {
  startSizes();
  onEntry(byId('new-class'), typed => {
    if (selection().length > 0) label(selection(), () => classNamed(typed));
    else edit('add-class', {name: classNamed(typed)}, `adding ${typed}`);
  });
  [drawHeader, drawClasses, drawProgress, drawNotices].forEach(onChange);
}
