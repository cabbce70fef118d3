// Making elements. Text from the user only ever becomes a text node.

export const byId = id => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, className = '') => element('button', {type: 'button', onclick, className}, text);

/** Hands what is typed into the form's one field to `take`, and empties it. */
export function onEntry(form, take) {
  form.onsubmit = event => {
    event.preventDefault();
    const input = form.querySelector('input');
    const text = input.value.trim();
    input.value = '';
    if (text) take(text);
  };
  return form;
}

/** Replaces the children only if `facts` differ from last time, so that a click or the focus is not lost. */
export function redraw(parent, facts, draw) {
  const key = JSON.stringify(facts);
  if (parent.drawnFor === key) return;
  parent.drawnFor = key;
  parent.replaceChildren(...draw());
}

export const number = count => count.toLocaleString('en');
export const countOf = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
export const percent = share => `${Math.round(100 * share)}\u00a0%`;
