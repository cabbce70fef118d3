// Saving the model, and trying it on a picture.
import {byId, countOf, number, percent} from './dom.js';
import {edits} from './edits.js';
import {announce, call, onChange, refreshStatus, store, wording} from './server.js';

/** The most that the server takes in one request. */
const MOST_BYTES = 4 << 20;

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
  byId('save-use').hidden = className !== 'is-good';
  const command = `svmtool predict ${store.status.model_word} NEW-PICTURES`;
  if (byId('save-command').textContent !== command) byId('save-command').textContent = command;
}

/** A copy that is small enough to send, and still larger than what a model looks at. */
async function reduced(file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, 1024 / Math.max(picture.width, picture.height));
  const canvas = new OffscreenCanvas(Math.ceil(scale * picture.width), Math.ceil(scale * picture.height));
  const pen = Object.assign(canvas.getContext('2d'), {imageSmoothingQuality: 'high'});
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({type: 'image/jpeg', quality: 0.95});
}

async function tryPicture(file) {
  const answer = byId('try-answer');
  answer.textContent = 'Looking…';
  try {
    const {label, confidence, is_far: isFar} = await call('try', file.size > MOST_BYTES ? await reduced(file) : file);
    const trust = isFar ? 'but it is unlike all of these' : `${percent(confidence)} sure`;
    answer.textContent = `${file.name}: ${label}, ${trust}.`;
  } catch (error) {
    answer.textContent = `${file.name}: ${error.message}`;
  }
}

export function startSaving() {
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
  byId('try-file').onchange = event => event.target.files.length > 0 && tryPicture(event.target.files[0]);
  onChange(drawSave);
}
