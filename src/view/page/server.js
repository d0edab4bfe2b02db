// Talking to `forage serve`. A report never does.

const PATIENCE_SECONDS = 5;
const LONGEST_POLL_SECONDS = 60;

/**
 * The page's own address, with its token, and with these arguments changed.
 * @param {string} path
 * @param {Record<string, string | number>} changes
 */
export function address(path, changes = {}) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) query.set(name, String(value));
  return `${path}?${query}`;
}

/**
 * Throws an Error whose message is for the user.
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function request(url, options) {
  const answer = await fetch(url, options).then(response => response.json())
    .catch(() => ({ error: 'the server does not answer' }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export function post(path, body, signal) {
  return request(address(path), { method: 'POST', body: JSON.stringify(body), signal });
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} query
 * @param {AbortSignal} signal
 */
export function get(path, query, signal) {
  return request(address(path, query), { signal });
}

/**
 * Does something that asks the server, and shows in `alert` why it failed, if it did.
 * @param {Element} alert
 * @param {() => Promise<unknown>} action
 */
export async function attempt(alert, action) {
  try {
    await action();
    alert.textContent = '';
  } catch (error) {
    alert.textContent = /** @type {Error} */ (error).message;
  }
}

/**
 * Repeats `step` until it returns false. While it fails or hangs, `alert` says so.
 * @param {Element} alert
 * @param {number} seconds between steps, or as long as the last one took
 * @param {(signal: AbortSignal) => Promise<boolean>} step
 */
export async function poll(alert, seconds, step) {
  let heard = new Date();
  const complain = (/** @type {string} */ cause) => {
    alert.textContent = `Out of date since ${heard.toLocaleTimeString()}: ${cause}. Trying again.`;
  };
  for (let again = true; again;) {
    const start = performance.now();
    const stopper = new AbortController();
    const timers = [setTimeout(complain, PATIENCE_SECONDS * 1000, 'the server does not answer'),
      setTimeout(() => stopper.abort(), LONGEST_POLL_SECONDS * 1000)];
    try {
      if (!document.hidden) {
        again = await step(stopper.signal);
        heard = new Date();
        alert.textContent = '';
      }
    } catch (error) {
      complain(/** @type {Error} */ (error).message);
    }
    timers.forEach(timer => clearTimeout(timer));
    const taken = Math.min(performance.now() - start, PATIENCE_SECONDS * 1000);
    await new Promise(resolve => setTimeout(resolve, Math.max(seconds * 1000, taken)));
  }
}
