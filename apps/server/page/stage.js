// The canvas of the painting page: a picture and its layers, which can be zoomed and moved, and the brush over them.
import {byId} from './dom.js';

const MOST_ZOOM = 40;
const canvas = byId('canvas');

/** What is drawn. `strokes` are those that the layer of marks does not have yet. */
export const stage = {picture: null, overlay: null, doubt: null, marks: null, strokes: [], overlayOpacity: 0.4};

const view = {zoom: 1, left: 0, top: 0, isFitted: true};
let pointer = null;
let brush = null;

function drawStroke(context, {points, radius, colour}) {
  context.beginPath();
  for (const [x, y] of [points[0], ...points]) context.lineTo(x + 0.001, y);
  Object.assign(context, {lineWidth: 2 * radius, lineCap: 'round', lineJoin: 'round', strokeStyle: colour});
  context.stroke();
}

export function draw() {
  const ratio = window.devicePixelRatio;
  [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
  if (!stage.picture) return;
  const context = canvas.getContext('2d');
  context.setTransform(ratio * view.zoom, 0, 0, ratio * view.zoom, ratio * view.left, ratio * view.top);
  context.imageSmoothingEnabled = view.zoom < 2;
  const layers = [[stage.picture, 1], [byId('show-overlay').checked && stage.overlay, stage.overlayOpacity],
    [byId('show-doubt').checked && stage.doubt, 1], [stage.marks, 1]];
  for (const [layer, opacity] of layers) {
    context.globalAlpha = opacity;
    if (layer) context.drawImage(layer, 0, 0);
  }
  for (const stroke of stage.strokes) drawStroke(context, stroke);
  if (!pointer || !brush()) return;
  for (const [colour, width] of [['#000', 3], ['#fff', 1]]) {
    context.beginPath();
    context.arc(...pointer, brush().radius, 0, 2 * Math.PI);
    Object.assign(context, {strokeStyle: colour, lineWidth: width / view.zoom});
    context.stroke();
  }
}

const fittingZoom = () =>
  Math.min(canvas.clientWidth / stage.picture.width, canvas.clientHeight / stage.picture.height);

export function fit() {
  if (stage.picture) {
    const zoom = fittingZoom();
    Object.assign(view, {zoom, isFitted: true, left: (canvas.clientWidth - zoom * stage.picture.width) / 2,
      top: (canvas.clientHeight - zoom * stage.picture.height) / 2});
  }
  draw();
}

/** Zooms around a point of the canvas, by default its middle. */
export function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  if (!stage.picture) return;
  const zoom = Math.min(Math.max(view.zoom * factor, fittingZoom() / 2), Math.max(MOST_ZOOM, fittingZoom()));
  const change = zoom / view.zoom;
  Object.assign(view, {zoom, isFitted: false, left: x - (x - view.left) * change, top: y - (y - view.top) * change});
  draw();
}

const placeOf = event => [(event.offsetX - view.left) / view.zoom, (event.offsetY - view.top) / view.zoom];

/** `currentBrush` gives the `radius`, `colour` and `isDot` of a new stroke, or null while a drag moves the picture. */
export function startStage(currentBrush, finishStroke) {
  brush = currentBrush;
  let stroke = null;
  let grip = null;
  canvas.onpointerdown = event => {
    if (!stage.picture || stroke || grip) return;
    canvas.setPointerCapture(event.pointerId);
    if (event.button !== 0 || !brush()) grip = [event.offsetX - view.left, event.offsetY - view.top];
    else stage.strokes.push(stroke = {...brush(), points: [placeOf(event)]});
    draw();
  };
  canvas.onpointermove = event => {
    if (!event.isPrimary) return;
    if (grip) Object.assign(view, {isFitted: false, left: event.offsetX - grip[0], top: event.offsetY - grip[1]});
    pointer = placeOf(event);
    if (stroke && !stroke.isDot) stroke.points.push(pointer);
    draw();
  };
  canvas.onlostpointercapture = () => {
    if (stroke) finishStroke(stroke);
    stroke = grip = null;
  };
  canvas.onpointerleave = () => {
    pointer = null;
    draw();
  };
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.addEventListener('wheel', event => {
    event.preventDefault();
    const turn = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100);
    zoomBy(Math.exp(-turn / 400), event.offsetX, event.offsetY);
  }, {passive: false});
  new ResizeObserver(() => view.isFitted ? fit() : draw()).observe(canvas);
}
