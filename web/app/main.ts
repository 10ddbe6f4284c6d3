import "./script-urls.ts";
import "./app.ts";
