import "./script-urls.ts";
import "./engine.ts";
import "./app.ts";
