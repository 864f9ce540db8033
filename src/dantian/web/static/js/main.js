// The server draws every page and form. These modules only put its HTML in place.
import "./copy.js";
import "./dialog.js";
import "./drafts.js";
import "./forms.js";
import "./refine.js";
import "./rows.js";
import "./search.js";
import "./update.js";
import "./vote.js";
import { followCampaign } from "./live.js";
import { restoreDraft } from "./move_editor.js";
import { readBack } from "./picker.js";
import { preview } from "./preview.js";

document.querySelectorAll("form[data-preview]").forEach(preview);
readBack(document);
restoreDraft();
// On a phone it would stand between the moves and their results.
if (matchMedia("(max-width: 56rem)").matches) document.getElementById("around")?.removeAttribute("open");
if (document.body.dataset.home) followCampaign();
