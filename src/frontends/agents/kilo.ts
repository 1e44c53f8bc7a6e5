import { opencodeAs } from "./opencode.ts";

export default opencodeAs("kilo", "Kilo");
