// A key that is held repeats in whichever control has the focus: a line, a menu or a set of options.

let press: symbol | undefined;

addEventListener('keydown', ({ repeat }) => repeat || (press = Symbol('press')), true);
for (const type of ['keyup', 'pointerdown'])
  addEventListener(type, () => (press = undefined), true);

/** The same value for a press of a key and all its repeats. Undefined while no key is down. */
export function keyPress(): symbol | undefined {
  return press;
}
