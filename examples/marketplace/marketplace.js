const MOST_CARDS = 1000;

// Each entry has a bundle's address, and the output of `unbale inspect --json` for it.
const listing = await (await fetch("listing.json")).json();
const wanted = new URLSearchParams(location.search);
const count = Math.min(Number(wanted.get("cards") ?? listing.length), MOST_CARDS);

for (let i = 0; i < count; i++) {
  const { src, summary } = listing[i % listing.length];
  const card = document.createElement("unbale-preview");
  card.src = `${src}?card=${i}`; // as if every card had a file of its own
  card.sha256 = summary.sha256;
  if (wanted.has("listed")) card.summary = summary;
  document.querySelector("#cards").append(card);
}
