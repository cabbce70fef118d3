// Keeps the painting page abreast of the server: sends its edits in order, and fetches the picture and its layers.
import {announce, call, store} from './server.js';
import {draw, fit, stage} from './stage.js';

/** `totals` are the model's for this picture, by class, or null without a model. */
export const painting = {image: 0, totals: null, unsaved: 0, isGuessing: false, failure: ''};

let fetches = 0;
let isStale = false;
let queue = Promise.resolve();

function fail(error) {
  painting.failure = error.message;
  announce();
}

async function load(layer, image) {
  const address = `${layer}/${image}?${++fetches}`;
  const picture = Object.assign(new Image(), {src: address});
  await picture.decode().catch(async () => { throw new Error(await (await fetch(address)).text()); });
  return picture;
}

/** One guess is asked for at a time, and once more if the marks have changed meanwhile. */
async function refreshGuess() {
  isStale = true;
  if (painting.isGuessing) return;
  painting.isGuessing = true;
  while (isStale) {
    isStale = false;
    const {image} = painting;
    try {
      const {totals} = await call('guess', {image});
      const [overlay, doubt] = totals ? await Promise.all([load('overlay', image), load('doubt', image)]) : [];
      if (image !== painting.image) continue;
      Object.assign(stage, {overlay, doubt});
      painting.totals = totals;
      draw();
    } catch (error) {
      if (!isStale) fail(error);
    }
  }
  painting.isGuessing = false;
  announce();
}

export async function showImage(image) {
  Object.assign(painting, {image, totals: null, failure: ''});
  Object.assign(stage, {picture: null, marks: null, overlay: null, doubt: null, strokes: []});
  announce();
  draw();
  try {
    const [picture, marks] = await Promise.all([load('picture', image), load('marks', image)]);
    if (image !== painting.image) return;
    Object.assign(stage, {picture, marks});
    fit();
    refreshGuess();
  } catch (error) {
    fail(error);
  }
}

async function showEdit(answer, stroke) {
  store.status = answer;
  if (answer.image !== undefined && answer.image !== painting.image) return showImage(answer.image);
  const {image} = painting;
  if (!stage.picture) return;
  refreshGuess();
  const marks = await load('marks', image);
  if (image === painting.image) Object.assign(stage, {marks, strokes: stage.strokes.filter(other => other !== stroke)});
}

/** Makes a change, after all earlier ones. `stroke` leaves the stage once it is saved or has failed. */
export function edit(name, values, stroke) {
  ++painting.unsaved;
  painting.failure = '';
  announce();
  queue = queue.then(async () => {
    try {
      const answer = await call(name, values);
      await showEdit(answer, stroke);
      return answer;
    } catch (error) {
      painting.failure = `Not saved: ${error.message}`;
      stage.strokes = stage.strokes.filter(other => other !== stroke);
      return null;
    } finally {
      --painting.unsaved;
      announce();
      draw();
    }
  });
  return queue;
}
