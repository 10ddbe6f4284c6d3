// The two style sheets beside this file, bundled (see scripts/build/preview.ts).

declare module "unbale:card-styles" {
  const text: string;
  export default text;
}

declare module "unbale:expanded-styles" {
  export { default } from "unbale:card-styles";
}
