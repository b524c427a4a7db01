// Picks the screen from the address, and reports whatever the server refuses.

import { api } from "./api.js";
import { explain, toast } from "./dialogs.js";
import { button, h, show } from "./dom.js";
import { gameScreen } from "./game.js";
import { groupsScreen } from "./groups.js";
import { lobbyScreen } from "./lobby.js";
import { adopt, refresh } from "./session.js";
import { openSettings, switchLanguage } from "./settings.js";
import { suitIcon } from "./suits.js";
import { currentLanguage, setLanguage, t } from "./words.js";

const SCREENS = { game: gameScreen, groups: groupsScreen };
let visit = new AbortController();

function drawBar(name) {
  const other = currentLanguage() === "fr" ? "en" : "fr";
  const language = { lang: other, "aria-label": t("otherLanguage"), "data-key": "language" };
  show(
    document.getElementById("bar"),
    h("a.brand", { href: "#" }, suitIcon("S"), "Belote"),
    h(
      "nav",
      name
        ? h("a", { href: "#" }, t(name === "game" ? "pause" : "home"))
        : h("a", { href: "#groups" }, t("groups.title")),
      button("", t("settings.title"), openSettings, { "data-key": "settings" }),
      button("", other.toUpperCase(), () => switchLanguage(other), language),
    ),
  );
}

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [name, id] = location.hash.slice(1).split("/");
  const screen = document.getElementById("screen");
  try {
    adopt(await api.profile());
    if (signal.aborted) return;
    drawBar(name);
    await (SCREENS[name] ?? lobbyScreen)(screen, signal, id);
  } catch (error) {
    if (signal.aborted) return;
    const ways = [h("a.button", { href: "#" }, t("home")), button(".primary", t("retry"), refresh)];
    show(screen, h("section.paper.trouble", h("p", explain(error)), h("div.actions", ways)));
  }
}

setLanguage();
window.addEventListener("hashchange", (event) => {
  if (event.isTrusted) document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  route();
});
window.addEventListener("unhandledrejection", (event) => {
  toast(explain(event.reason));
  event.preventDefault();
});
route();
