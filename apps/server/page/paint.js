// Starts the painting page, and runs its panels and keys.
import {button, byId, element, number, onEntry, percent, redraw} from './dom.js';
import {edit, painting, showImage} from './layers.js';
import {announce, onChange, refreshStatus, store} from './server.js';
import {draw, fit, stage, startStage, zoomBy} from './stage.js';

/** `tool` is 'brush', 'eraser' or 'mover', and `value` is the class that the brush paints. */
const chosen = {tool: 'brush', value: 0, holdsSpace: false};

const colourOf = one => `rgb(${one.rgb.join(' ')})`;

function choose(changes) {
  Object.assign(chosen, changes);
  announce();
  draw();
}

function currentBrush() {
  const radius = Number(byId('size').value);
  const own = store.status.classes.find(one => one.value === chosen.value);
  if (chosen.tool === 'mover' || chosen.holdsSpace) return null;
  if (chosen.tool === 'eraser') return {value: 0, radius, colour: 'rgb(255 255 255 / 70%)'};
  const isDot = store.status.dots;
  return own ? {value: own.value, radius: isDot ? 2 : radius, colour: colourOf(own), isDot} : null;
}

async function addClass(name) {
  const answer = await edit('name-class', {name});
  if (answer) choose({tool: 'brush', value: answer.value});
  document.activeElement.blur();
}

function askForName(one) {
  onEntry(byId('rename-form'), name => {
    byId('rename').close();
    edit('name-class', {name, value: one.value});
  }).querySelector('input').value = one.name;
  byId('rename').showModal();
}

function classRow(one, position) {
  const swatch = element('span', {className: 'swatch'});
  swatch.style.background = colourOf(one);
  const total = painting.totals ? painting.totals[position] : undefined;
  const share = () => percent(total / Math.max(1, painting.totals.reduce((a, b) => a + b)));
  const pick = button('', () => choose({tool: 'brush', value: one.value}), 'pick');
  pick.append(swatch, element('span', {className: 'name'}, one.name),
    element('span', {className: 'total faint'},
      total === undefined ? '' : store.status.dots ? number(total) : share()));
  pick.title = position < 9 ? `Key ${position + 1}` : '';
  pick.setAttribute('aria-pressed', chosen.tool === 'brush' && chosen.value === one.value);
  return element('li', {}, pick, Object.assign(button('✎', () => askForName(one), 'edit'), {title: 'Rename'}));
}

function hint() {
  const {classes, dots} = store.status;
  if (dots && classes.length === 0) return 'Name a kind of object, such as nucleus, and then click on each one.';
  if (dots) return 'Put a dot on every object of a picture, or on none: whatever has no dot is taken for background.';
  if (classes.length < 2) return 'Add a class for each thing in the picture, and one for the background.';
  if (classes.filter(one => one.marked > 0).length < 2)
    return 'Paint a stroke of each class, the background too. The overlay then appears.';
  return 'Paint where the overlay is wrong or unsure. The wheel zooms; Space or the right button moves the picture.';
}

function drawPanels() {
  const {classes, images} = store.status;
  redraw(byId('classes'), [classes, chosen, painting.totals], () => classes.map(classRow));
  redraw(byId('images'), images, () => images.map(one => new Option(`${one.marked ? '● ' : ''}${one.name}`)));
  byId('images').selectedIndex = painting.image;
  byId('previous').disabled = painting.image === 0;
  byId('next').disabled = painting.image === images.length - 1;
  byId('undo').disabled = !store.status.can_undo;
  byId('redo').disabled = !store.status.can_redo;
  for (const tool of ['eraser', 'mover']) byId(tool).setAttribute('aria-pressed', chosen.tool === tool);
  byId('canvas').classList.toggle('is-moving', !currentBrush());
  byId('stored').textContent = painting.unsaved > 0 ? 'Saving…' : painting.isGuessing ? 'Saved. Learning…' : 'Saved';
  byId('notice').textContent = painting.failure;
  byId('notice').hidden = !painting.failure;
  byId('hint').textContent = hint();
  for (const name of ['masks', 'command']) byId(name).textContent = store.status[name];
}

function resizeBrush(step) {
  byId('size').stepUp(step);
  draw();
}

function onKey(event) {
  if (event.target.matches('input:not([type]), select') || document.querySelector('dialog[open]') || event.altKey)
    return;
  const key = event.key.toLowerCase();
  const buttons = {z: event.shiftKey ? 'redo' : 'undo', y: 'redo', e: 'eraser', o: 'show-overlay', u: 'show-doubt',
    arrowleft: 'previous', arrowright: 'next', '+': 'zoom-in', '=': 'zoom-in', '-': 'zoom-out', 0: 'fit'};
  if ((event.ctrlKey || event.metaKey) && key !== 'z' && key !== 'y') return;
  const numbered = store.status.classes[Number(key) - 1];
  if (key === ' ') choose({holdsSpace: true});
  else if (key === '[' || key === ']') resizeBrush(key === ']' ? 1 : -1);
  else if (numbered) choose({tool: 'brush', value: numbered.value});
  else if (buttons[key]) byId(buttons[key]).click();
  else return;
  event.preventDefault();
}

function startControls() {
  const toggle = tool => () => choose({tool: chosen.tool === tool ? 'brush' : tool});
  const clicks = {previous: () => showImage(painting.image - 1), next: () => showImage(painting.image + 1),
    undo: () => edit('undo'), redo: () => edit('redo'), eraser: toggle('eraser'), mover: toggle('mover'),
    'zoom-in': () => zoomBy(1.5), 'zoom-out': () => zoomBy(1 / 1.5), fit, 'show-overlay': draw, 'show-doubt': draw,
    'open-train': () => byId('train').showModal(), 'cancel-rename': () => byId('rename').close()};
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => void action();
  byId('images').onchange = ({target}) => {
    showImage(target.selectedIndex);
    target.blur();
  };
  onEntry(byId('new-class'), addClass);
  document.onkeydown = onKey;
  document.onkeyup = event => event.key === ' ' ? choose({holdsSpace: false}) : undefined;
  window.onbeforeunload = event => painting.unsaved > 0 ? event.preventDefault() : undefined;
}

async function start() {
  await refreshStatus();
  chosen.value = store.status.classes.length > 0 ? store.status.classes[0].value : 0;
  if (store.status.dots) stage.overlayOpacity = 1;
  onChange(drawPanels);
  startControls();
  startStage(currentBrush, stroke => {
    edit('paint', {image: painting.image, value: stroke.value, radius: stroke.radius, points: stroke.points}, stroke);
  });
  await showImage(0);
}

start();
