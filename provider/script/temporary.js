// Entering a site's temporary chat where only a button leads to it.

/**
 * Whether the page shows the sign of a temporary chat, after a press of the button if one is given.
 * @param {{button: string, on: string, waitMs: number}} request
 */
async function showsTemporary({ button, on, waitMs }) {
  const isOn = () => all(document, on).some(rendered);
  if (button) {
    await until(() => isOn() || all(document, button)[0], waitMs);
    const control = all(document, button)[0];
    if (control && !isOn()) press(all(control, 'button')[0] ?? control);
  }
  return isOn() || Boolean(await until(isOn, waitMs));
}
