import { refresh } from "../base.js";

refresh(["audience"], "/dashboard/audience");
