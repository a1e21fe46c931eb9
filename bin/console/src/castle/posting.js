// The tool that posts men: a garrison in its castle, or an army before one.

import { choices, field, portrait } from "../orders/fields.js";
import { button, fill, h } from "../page/dom.js";
import { announce } from "../page/sheet.js";
import { figure, words } from "../page/words.js";
import { actions } from "../panels/parts.js";

/** @import { Tool, Workbench } from "./workbench.js" */
/** @import { Post } from "./parade.js" */

/**
 * @param {Workbench} bench
 * @param {{ order: Record<string, string>, verb: string, advice: string }} purpose
 * @returns {Tool}
 */
export function posting(bench, { order, verb, advice }) {
  const { session } = bench;
  /** With none, the posts are those in force. @type {Post[] | undefined} */
  let draft;
  const count = h("input", { type: "number", min: 1, step: 1, value: 4, inputmode: "numeric" });
  const [palette, notes] = [h("div"), h("ul", { class: "notes" })];
  let [unit, offered] = [choices([]), ""];

  /** @param {string} unit @param {Post[]} posts */
  const unposted = (unit, posts) =>
    posts.reduce((left, post) => left - (post.unit === unit ? post.count : 0), bench.positions.postable[unit] ?? 0);
  /** The posts with one more, of as many as are left. @param {Post[]} posts @param {Post} wanted */
  const withPost = (posts, { unit, count, at }) => {
    const men = Math.min(count, unposted(unit, posts));
    return men > 0 ? [...posts, { unit, count: men, at }] : posts;
  };
  const posts = () => (draft ?? bench.plot.posts).reduce(withPost, /** @type {Post[]} */ ([]));
  /** @param {Post[]} to */
  const change = (to) => {
    draft = to;
    bench.changed();
  };

  return {
    form: {
      fields: [
        h("p", { class: "quiet" }, advice),
        palette,
        field("Men to a post", count),
        actions(button("Clear every post", () => change([]))),
      ],
      read: () => ({ ...order, troops: posts() }),
      forecast: async () => notes,
      verb,
    },
    posts,
    loss: () => draft !== undefined && "Your changes to the posts have not been ordered.",
    use([at], pointed) {
      const isPointed = (/** @type {Post} */ post) => post.unit === pointed?.unit && `${post.at}` === `${pointed.at}`;
      if (pointed) return change(posts().filter((post) => !isPointed(post)));
      const { size, depth } = bench.positions;
      if (depth && Math.min(...at, ...at.map((along) => size - 1 - along)) >= depth)
        return announce("That is outside the red band.", "bad");
      const [before, men] = [posts(), Math.floor(count.valueAsNumber)];
      const after = withPost(before, { unit: unit.read(), count: men, at });
      if (after !== before) change(after);
      else if (!unit.read()) announce("There is nobody to post.", "bad");
      else announce(men > 0 ? `Every ${words(unit.read())} has a post. Clear one first.` : "Say how many men.", "bad");
    },
    show() {
      const { postable, perches, notes: told } = bench.positions;
      fill(
        notes,
        told.map((note) => h("li", {}, note)),
      );
      const options = Object.keys(postable).map((key) => {
        const staysBelow = perches.length > 0 && !session.rules.units[key].castle.mans_walls;
        return { key, note: `${figure(unposted(key, posts()))} to post${staysBelow ? "\nGround only" : ""}` };
      });
      if (offered === (offered = JSON.stringify(options))) return;
      const pictured = options.map((option) => ({ ...option, picture: portrait(session, option.key) }));
      unit = choices(pictured, unit.read() in postable ? unit.read() : options[0]?.key);
      fill(palette, unit.element);
    },
  };
}
