// The server's routes, as docs/table.md lists them.

/** A request that failed. `reason` picks a translation; `message` is the server's own English. */
export class Refusal extends Error {
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }
}

async function call(method, path, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`api/${path}`, request);
    answer = await response.json();
  } catch {
    throw new Refusal("offline", "");
  }
  if (!response.ok) throw new Refusal(answer.reason, answer.error);
  return answer;
}

const query = (fields) => new URLSearchParams(fields);

export const api = {
  profile: () => call("GET", "profile"),
  changeSettings: (changes) => call("PATCH", "profile", changes),
  resetRating: (brain) => call("DELETE", `ratings?${query({ brain })}`),
  startGame: (request) => call("POST", "games", request),
  game: (id) => call("GET", `games/${id}`),
  giveUp: (id) => call("DELETE", `games/${id}`),
  move: (id, turn, move) => call("POST", `games/${id}/moves`, { turn, move }),
  nextDeal: (id, turn) => call("POST", `games/${id}/deals`, { turn }),
  details: (id, number) => call("GET", `games/${id}/deals/${number}`),
  groups: () => call("GET", "groups"),
  addGroup: (name) => call("POST", "groups", { name }),
  removeGroup: (id) => call("DELETE", `groups/${id}`),
  addEntry: (id, name, code) => call("POST", `groups/${id}/entries`, { name, code }),
  removeEntries: (id, name, date) => call("DELETE", `groups/${id}/entries?${query({ name, date })}`),
};
