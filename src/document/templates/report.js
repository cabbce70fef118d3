// The enlarged picture of a report, and the switch for its marks. The rest of the page needs no script.

const viewer = document.getElementById('viewer');
const switches = [...document.querySelectorAll('.switch input')];
let shown = null;

const neighbours = () => [...shown.closest('.gallery').querySelectorAll('figure:has(img)')];

function enlarge(figure) {
  shown = figure;
  const copy = figure.cloneNode(true);
  copy.querySelector('small').textContent = figure.title;
  copy.removeAttribute('title');
  for (const picture of copy.querySelectorAll('img')) picture.removeAttribute('tabindex');
  document.getElementById('enlarged').replaceChildren(copy);
  const heading = figure.closest('.gallery').querySelector('h3');
  const place = `${neighbours().indexOf(figure) + 1} of ${neighbours().length}`;
  document.getElementById('place').textContent = heading ? `${heading.textContent}: ${place}` : place;
  if (!viewer.open) viewer.showModal();
}

function step(by) {
  const figures = neighbours();
  enlarge(figures[(figures.indexOf(shown) + by + figures.length) % figures.length]);
}

function showMarks(isOn) {
  for (const box of switches) box.checked = isOn;
}

document.addEventListener('click', event => {
  if (event.target.matches('main figure img')) enlarge(event.target.closest('figure'));
  else if (event.target.matches('#viewer, #close')) viewer.close();
  else if (event.target.dataset.step) step(Number(event.target.dataset.step));
});

document.addEventListener('keydown', event => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === 'm' && switches.length > 0) showMarks(!switches[0].checked);
  else if (viewer.open && event.key === 'ArrowLeft') step(-1);
  else if (viewer.open && event.key === 'ArrowRight') step(1);
  else if (event.key === 'Enter' && event.target.matches('main figure img')) enlarge(event.target.closest('figure'));
  else return;
  event.preventDefault();
});

for (const box of switches) box.addEventListener('change', () => showMarks(box.checked));
