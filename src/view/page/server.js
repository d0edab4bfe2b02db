// Talking to `forage serve`. A report never does.

/**
 * Throws an Error whose message is for the user.
 * @param {string} path
 * @param {object} [body] makes it a POST
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const response = await fetch(path + location.search,
    body && { method: 'POST', body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error('the server does not answer')));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Does something that asks the server, and shows in `alert` why it failed, if it did.
 * @param {Element} alert
 * @param {() => Promise<void>} action
 */
export async function attempt(alert, action) {
  try {
    await action();
    alert.textContent = '';
  } catch (error) {
    alert.textContent = /** @type {Error} */ (error).message;
  }
}

/** @param {number} seconds */
export function pause(seconds) {
  return new Promise(resolve => setTimeout(resolve, seconds * 1000));
}
