// A view's link is "#/view?name=value". A browser sends that part of an address to no server.

/** A list becomes a repeated name. Empty values are left out. */
function linkTo(view, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const each of [value].flat()) if (each != null && each !== "") query.append(name, each);
  }
  return `#/${view}${query.size ? `?${query}` : ""}`;
}

function currentLink() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, values: new URLSearchParams(query) };
}

/** Keep the address in step with the view. `state` survives a reload, but is not in the link. */
function remember(view, values, state = null) {
  history.replaceState(state, "", linkTo(view, values));
}

const anchor = (text, view, values) => html("a", { href: linkTo(view, values) }, isolated(text));
