// What a card says of a bundle. It is small, and outlives the bundle itself.
import type { Bundle, CallOptions, FormatInfo, Summary } from "../api/types.ts";
import { toFailure } from "../views/job.ts";
import { mainAgent } from "../views/kinds.ts";
import { isBookkeeping } from "../views/report.ts";
import { findingsVerdict, isInventory, validityVerdict, type Verdict } from "../views/verdicts.ts";
import { firstFew, formatName } from "../views/wording.ts";

export interface Study {
  summary: Summary;
  format: string;
  skills: string[];
  tools: string[];
  wouldRun: string[];
  validity: Verdict;
  findings: Verdict;
  /** The reasons of the serious findings. */
  concerns: string[];
  conversions: { name: string; loss: string }[];
}

const MOST_NAMES = 12;
const NAME_BYTES = 80;

async function lossIn(bundle: Bundle, { id: format }: FormatInfo, call: CallOptions): Promise<string> {
  try {
    const { report } = await bundle.plan({ ...call, format, agent: mainAgent(bundle.summary) });
    const kinds = new Set(report.items.filter((item) => item.outcome === "dropped" && !isBookkeeping(item)).map(({ kind }) => kind));
    return kinds.size > 0 ? `drops ${[...kinds].join(", ")}` : "drops nothing";
  } catch (error) {
    if (call.signal?.aborted) throw error;
    return `cannot be written. ${toFailure(error).message}`;
  }
}

export async function study(bundle: Bundle, formats: FormatInfo[], call: CallOptions): Promise<Study> {
  const { summary } = bundle;
  const names = async (kind: "skills" | "tools") => {
    const { items, total } = await bundle.list(kind, { ...call, limit: MOST_NAMES, maxText: NAME_BYTES });
    return firstFew(items.map(({ title }) => title), MOST_NAMES, total);
  };
  const scan = await bundle.scan(call);
  const distinct = (texts: string[]) => firstFew([...new Set(texts)], MOST_NAMES);
  return {
    summary,
    format: formatName(formats, summary.format),
    skills: await names("skills"),
    tools: await names("tools"),
    wouldRun: distinct(scan.findings.filter(isInventory).map(({ excerpt, reason }) => excerpt.slice(0, NAME_BYTES) || reason)),
    validity: validityVerdict(await bundle.validate(call)),
    findings: findingsVerdict(scan),
    concerns: distinct(scan.findings.filter(({ severity }) => severity === "high").map(({ reason }) => reason)),
    conversions: await Promise.all(formats.filter(({ id }) => id !== summary.format).map(async (format) =>
      ({ name: format.name, loss: await lossIn(bundle, format, call) }))),
  };
}
