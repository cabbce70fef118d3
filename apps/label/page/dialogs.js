// The enlarged picture, renaming a class, saving the model, and the keys.
import {byId, countOf, number, percent} from './dom.js';
import {edit, edits} from './edits.js';
import {grid, isPending, moveTo, offersGuess, select} from './grid.js';
import {announce, call, classNamed, classNames, onChange, refreshStatus, store, wording} from './server.js';
import {current, show} from './views.js';

/** The keys go on working, on the one picture that is seen. */
export function enlarge(card) {
  select(grid.cards, false);
  byId('viewer').showModal();
  document.activeElement.blur();
  moveTo(card);
}

export const toggleEnlarged = () => byId('viewer').open ? byId('viewer').close() : enlarge(grid.cursor);

function drawViewer() {
  const card = grid.cursor;
  if (!card) byId('viewer').close();
  if (!byId('viewer').open) return;
  const picture = byId('viewer-picture');
  const source = `picture/${card.id}`;
  if (picture.getAttribute('src') !== source) {
    // A new element, or the last picture would stand under this one's name until it has loaded.
    picture.replaceWith(Object.assign(picture.cloneNode(), {src: source, alt: card.name}));
  }
  byId('viewer-name').textContent = card.name;
  byId('viewer-caption').textContent = isPending(card) ? 'Saving…' : card.label ? `Labelled ${card.label}`
    : offersGuess(card) ? `${card.guess}? ${percent(card.confidence)}` : '';
}

export function openRename(from) {
  const input = byId('rename-name');
  const target = () => classNamed(input.value.trim()) === from ? input.value.trim() : classNamed(input.value.trim());
  const finish = async to => {
    byId('rename').close();
    const isShown = () => current.name === 'members' && current.values.name === from;
    if (await edit('rename-class', {from, to}) && isShown())
      show(to ? 'members' : current.tab, {name: to, guessed: false});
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

/** Whether the outcome that the server reports belongs to this opening of the dialog. */
let hasAsked = false;

function saveNote() {
  const {saving, saved, save_failure: failure, measured, pictures, labelled} = store.status;
  if (saving && measured < pictures) return [`Reading pictures: ${number(measured)} of ${number(pictures)}…`, ''];
  if (saving) return ['Training… Where tuning the network may help, that takes some minutes.', ''];
  if (!hasAsked) return [`It learns from ${countOf(labelled, 'label')}, and replaces the first two files.`, ''];
  if (failure) return [`Not saved: ${wording(failure)}.`, 'is-bad'];
  const counts = `${countOf(saved.by_person, 'label')} of yours and ${number(saved.by_model)} of the model’s`;
  const few = saved.left_out.join(', ');
  const lone = few ? ` Left out of the model, with one picture each: ${few}.` : '';
  const kept = saved.edited_sheet ? ` The earlier sheet had been edited, and is now ${saved.edited_sheet}.` : '';
  return [`Saved, with ${counts}.${lone}${kept}`, 'is-good'];
}

function drawSave() {
  for (const [kind, path] of Object.entries(store.status.files)) {
    if (byId(`save-${kind}`).textContent !== path) byId(`save-${kind}`).textContent = path;
  }
  const [textContent, className] = saveNote();
  Object.assign(byId('save-note'), {textContent, className});
  byId('save-go').disabled = store.status.saving || edits.pending > 0;
}

export function startDialogs() {
  for (const closer of document.querySelectorAll('[data-close]'))
    closer.onclick = () => closer.closest('dialog').close();
  byId('viewer').onclick = event => event.target.matches('dialog, img') && byId('viewer').close();
  byId('open-help').onclick = () => byId('help').showModal();
  byId('open-save').onclick = () => {
    hasAsked = store.status.saving;
    announce();
    byId('save').showModal();
  };
  byId('save-go').onclick = async () => {
    await call('save');
    await refreshStatus();
    hasAsked = true;
    announce();
  };
  onChange(drawViewer);
  onChange(drawSave);
}
