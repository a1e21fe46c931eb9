// The live map.

import { drawDust } from "../art/effects.js";
import { GOLD, clamp, faded, label, line, oval, polygon } from "../art/pen.js";
import { Stage, boxAround, distance } from "../page/stage.js";
import { finder } from "../panels/finder.js";
import { subjectsOf } from "../shard/session.js";
import { OCEAN } from "./land.js";
import {
  LAND_NAMES_FROM,
  SITES_FROM,
  SITE_NAMES_FROM,
  drawArmy,
  drawDot,
  drawPlace,
  drawRing,
  drawRoute,
  settle,
  threatened,
  wayOf,
} from "./markers.js";
import { drawSky } from "./sky.js";
import { Tiles } from "./tiles.js";

/** @import { Box, Pen, Point } from "../page/stage.js" */
/** @import { Army, Brief, Session, Subject } from "../shard/session.js" */
/** @import { Marker } from "./markers.js" */

/** Milliseconds for which a battle shows, and the most that show at once. */
const [FLASH, MOST_FLASHES] = [2500, 40];
/** Past this many armies in view, only the chosen one shows its route. */
const MOST_ROUTES = 120;
/** With fewer square pixels than this to each, markers are dots. */
const ROOM = 1800;
/** Milliseconds between frames while nobody is moving the camera. */
const IDLE_FRAME = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 30;

/** @param {Session} session */
export const mapView = (session) => new MapView(session).stage.element;

/** @param {Box} box @param {Point} at */
const holds = ({ left, top, right, bottom }, [x, y]) => x > left && x < right && y > top && y < bottom;

class MapView {
  /** @type {Marker[]} */
  markers = [];
  /** The places that armies are sent against. @type {{ marker: Marker, army: Army }[]} */
  threats = [];
  /** What the last frame showed, and so what can be tapped. @type {Marker[]} */
  shown = [];
  /** @type {{ at: Point, since: number }[]} */
  flashes = [];
  nextFrame = 0;

  /** @param {Session} session */
  constructor(session) {
    const { atlas } = (this.session = session);
    this.tiles = new Tiles(atlas);
    const play = {
      draw: (/** @type {Pen} */ pen) => this.draw(pen),
      tap: (/** @type {Point} */ at) => this.tap(at),
      closest: () => 3,
    };
    /** @type {Stage} */
    this.stage = new Stage("The map", atlas.bounds, play, this.firstView());
    this.stage.element.classList.add("map");
    this.stage.element.append(finder(session));
    session.on("realm", () => this.update());
    session.on("clock", () => this.stage.redraw());
    session.on("select", () => this.stage.redraw());
    session.on("records", (records) => this.flash(records));
    session.on("locate", (subject) => {
      const at = this.pointOf(subject);
      if (at) this.stage.look(at, Math.max(this.stage.zoom, 0.9));
    });
    this.update();
  }

  /** A lord's own villages, or all that is settled. */
  firstView() {
    const { atlas, realm, lord } = this.session;
    const villages = lord ? this.session.own("villages") : realm.villages;
    const middles = villages.map(({ province }) => atlas.middles[province]);
    return middles.length ? boxAround(middles, lord ? 260 : 90) : atlas.bounds;
  }

  update() {
    const { atlas, realm } = this.session;
    this.tiles.update(realm);
    this.markers = settle(atlas, realm);
    this.threats = threatened(realm, this.markers);
    this.stage.redraw();
  }

  /** @param {Subject} subject @returns {Point | undefined} */
  pointOf(subject) {
    const { atlas, realm } = this.session;
    const place = this.session.find(subject);
    const army = realm.armies.find((army) => army === place);
    if (army) return wayOf(atlas, army, this.session.now())[0];
    return this.markers.find((marker) => marker.place === place)?.at ?? (place && atlas.middles[place.province]);
  }

  /** @param {Brief[]} records */
  flash(records) {
    const battles = records.filter(({ events }) => events.some((event) => event.battle));
    for (const subjects of battles.slice(-MOST_FLASHES).map(subjectsOf)) {
      const place = ["armies", "sites", "villages"].flatMap((kind) =>
        subjects.filter(({ collection }) => collection === kind),
      );
      const at = place.map((subject) => this.pointOf(subject)).find(Boolean);
      if (at) this.flashes = [...this.flashes.slice(1 - MOST_FLASHES), { at, since: performance.now() }];
    }
  }

  /** The size of a marker, in pixels to a unit of its drawing. */
  get size() {
    return clamp(this.stage.zoom * 1.25, 0.6, 1.9);
  }

  /** @param {Point} at */
  tap(at) {
    const { atlas } = this.session;
    const unit = this.size / this.stage.zoom;
    const far = (/** @type {Marker} */ marker) => distance([marker.at[0], marker.at[1] - 8 * unit], at);
    const [marker] = this.shown.filter((marker) => far(marker) < 22 * unit).sort((a, b) => far(a) - far(b));
    const province = atlas.provinceAt(at);
    if (marker) this.session.select({ collection: marker.collection, name: marker.place.name });
    else this.session.select(province === undefined ? null : { collection: "provinces", name: atlas.names[province] });
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { session, stage, size } = this;
    // A sheet hides the map, and may be showing a replay that needs the time.
    const isCovered = document.querySelector("dialog") !== null;
    const view = stage.visible(40);
    session.watch(view);
    const isRunning = session.at === null && !session.clock.paused;
    const seconds = isRunning ? performance.now() / 1000 : 0;
    pen.fillStyle = OCEAN;
    pen.fillRect(view.left, view.top, view.right - view.left, view.bottom - view.top);
    const isUnfinished = this.tiles.draw(pen, stage.visible());
    const chosen = session.selected && session.find(session.selected);
    if (chosen) polygon(pen, session.atlas.outline(chosen.province), "#ffffff22", "#fff", 2 / stage.zoom);
    const isCloudy = stage.zoom > SITES_FROM && drawSky(pen, session.atlas, session.realm.weather, view, seconds);

    // From here on a unit is a marker's, so that markers stay legible at any zoom.
    const unit = size / stage.zoom;
    pen.scale(unit, unit);
    const spot = (/** @type {Point} */ [x, y]) => /** @type {Point} */ ([x / unit, y / unit]);
    const places = this.markers.filter(
      ({ collection, at }) => holds(view, at) && (collection !== "sites" || stage.zoom > SITES_FROM),
    );
    const now = session.now();
    const armies = session.realm.armies.map((army) => ({ army, way: wayOf(session.atlas, army, now) }));
    const inView = armies.filter(({ army, way }) => army === chosen || way.some((at) => holds(view, at)));
    for (const { army, way } of inView) {
      if (army === chosen || inView.length <= MOST_ROUTES)
        drawRoute(pen, army, way.map(spot), seconds, army === chosen);
    }
    for (const { marker, army } of this.threats.filter(({ marker }) => holds(view, marker.at))) {
      const isOwn = session.lord !== null && session.lordOf(marker.place) === session.lord;
      if (isOwn || army === chosen || inView.length <= MOST_ROUTES)
        drawRing(pen, army, spot(marker.at), seconds, isOwn);
    }
    this.shown = [...places, ...inView.map(({ army, way }) => ({ collection: "armies", place: army, at: way[0] }))];
    if (stage.zoom < SITES_FROM && this.shown.length * ROOM > stage.width * stage.height) {
      for (const marker of this.shown) drawDot(pen, marker, spot(marker.at));
    } else {
      for (const marker of places) drawPlace(pen, marker, spot(marker.at), seconds);
      for (const { army, way } of inView) drawArmy(pen, army, way.slice(0, 2).map(spot), stage.zoom, seconds);
    }
    this.drawNames(pen, places, view, spot);
    this.flashes = this.flashes.filter(({ since }) => performance.now() - since < FLASH);
    for (const { at, since } of this.flashes) drawFlash(pen, spot(at), (performance.now() - since) / FLASH);

    const isAnimated = inView.length > 0 || isCloudy;
    clearTimeout(this.nextFrame);
    // Left alone, the map may be watched for hours, so it moves at a gentler rate than a drag does.
    if (this.flashes.length || (isRunning && isAnimated))
      this.nextFrame = setTimeout(() => stage.redraw(), isCovered ? 1000 : IDLE_FRAME);
    return isUnfinished;
  }

  /** @param {Pen} pen @param {Marker[]} places @param {Box} view @param {(at: Point) => Point} spot */
  drawNames(pen, places, view, spot) {
    const {
      session,
      stage: { zoom },
      size,
    } = this;
    if (zoom < SITES_FROM) return;
    const height = clamp(11 / size, 7.5, 16);
    for (const { collection, place, at } of places) {
      const [x, y] = spot(at);
      const isOwn = session.lord !== null && session.lordOf(place) === session.lord;
      if (collection === "villages") label(pen, place.name, [x, y + 6 + height / 2], height, isOwn ? GOLD : undefined);
      else if (zoom > SITE_NAMES_FROM) label(pen, place.name, [x, y + 9], height * 0.85, "#e6dcc0");
    }
    if (zoom < LAND_NAMES_FROM) return;
    for (const province of session.atlas.near(view, 0)) {
      const [x, y] = session.atlas.middles[province];
      faded(pen, 0.6, () => label(pen, session.atlas.names[province], spot([x, y + 30]), height * 0.8));
    }
  }
}

/** A battle, `share` of the way through being shown. @param {Pen} pen @param {Point} at @param {number} share */
function drawFlash(pen, [x, y], share) {
  drawDust(pen, [x, y], 24, share);
  faded(pen, 2 * (1 - share), () => {
    oval(pen, [x, y], 10 + share * 34, 5 + share * 17, undefined, "#ffb347", 2.5);
    for (const [colour, width] of /** @type {const} */ ([
      ["#14110d", 4.5],
      ["#fff", 2.2],
    ])) {
      for (const side of [-1, 1])
        line(
          pen,
          [
            [x - 8 * side, y - 34],
            [x + 8 * side, y - 18],
          ],
          colour,
          width,
        );
    }
  });
}
