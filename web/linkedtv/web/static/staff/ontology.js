import { conceptBox } from "../combobox.js";

const open = ({ concept }) => (location.search = new URLSearchParams({ class: concept }));
conceptBox(document.getElementById("find-class"), open, "/ontology/classes");
