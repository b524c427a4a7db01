// The settings dialog.

import { api } from "./api.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { segments, toggle } from "./forms.js";
import { adopt, refresh, session } from "./session.js";
import { t } from "./words.js";

const PACES = ["slow", "normal", "fast"];

const change = (name) => async (value) => adopt(await api.changeSettings({ [name]: value }));

export async function switchLanguage(language) {
  await change("language")(language);
  refresh();
}

export function openSettings() {
  const { settings, well_played_file: file } = session.profile;
  const paces = PACES.map((pace) => [pace, t(`settings.${pace}`)]);
  openDialog(
    "settings",
    t("settings.title"),
    segments("pace", t("settings.pace"), paces, settings.pace, change("pace")),
    toggle("talk", t("settings.talk"), t("settings.talkHint"), settings.talk, change("talk")),
    toggle(
      "contribute",
      t("settings.contribute"),
      t("settings.contributeHint", file),
      settings.contribute,
      change("contribute"),
    ),
    h("p.note", t("settings.keys")),
  );
}
