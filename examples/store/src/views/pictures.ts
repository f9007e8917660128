import { type Html, html } from "./html.ts";

const drawings: Record<string, Html> = {
  "fen-armchair": html`
    <rect width="320" height="180" fill="#f3e1d3"/>
    <path d="M122 128l-7 27M198 128l7 27" stroke="#7a5235" stroke-width="6" stroke-linecap="round"/>
    <rect x="117" y="34" width="86" height="86" rx="24" fill="#b9552f"/>
    <rect x="112" y="102" width="96" height="30" rx="9" fill="#d4744a"/>
    <path d="M111 90v32M209 90v32" stroke="#a04625" stroke-width="22" stroke-linecap="round"/>
    <path d="M146 64h.1M174 64h.1" stroke="#8c3b1e" stroke-width="5" stroke-linecap="round"/>`,
  "moor-sofa": html`
    <rect width="320" height="180" fill="#e2e8d9"/>
    <path d="M78 136l-4 19M242 136l4 19" stroke="#7a5235" stroke-width="6" stroke-linecap="round"/>
    <rect x="68" y="58" width="91" height="64" rx="16" fill="#5a7552"/>
    <rect x="161" y="58" width="91" height="64" rx="16" fill="#5a7552"/>
    <rect x="88" y="77" width="36" height="34" rx="8" fill="#ebca86" transform="rotate(-10 106 94)"/>
    <rect x="64" y="108" width="192" height="31" rx="9" fill="#74906a"/>
    <path d="M64 98v30M256 98v30" stroke="#4a6344" stroke-width="22" stroke-linecap="round"/>`,
  "tarn-table": html`
    <rect width="320" height="180" fill="#f2e9d2"/>
    <path d="M90 98l-12 57M230 98l12 57" stroke="#a87843" stroke-width="8" stroke-linecap="round"/>
    <rect x="84" y="96" width="152" height="11" fill="#a87843"/>
    <rect x="60" y="86" width="200" height="11" rx="5" fill="#c99a5f"/>
    <path d="M188 62q-2-18-14-28M189 62q2-14 14-22" fill="none" stroke="#5a7552" stroke-width="3" stroke-linecap="round"/>
    <path d="M183 58h11q11 20 3 28h-17q-8-8 3-28" fill="#41626f"/>
    <path d="M108 74h44q-4 12-14 12h-16q-10 0-14-12" fill="#b9552f"/>`,
  "heron-lamp": html`
    <rect width="320" height="180" fill="#dde6ea"/>
    <circle cx="160" cy="58" r="50" fill="#fbf3d9" opacity=".7"/>
    <path d="M160 66v22l-26 67M160 88l26 67M160 88v64" fill="none" stroke="#65422a" stroke-width="4" stroke-linecap="round"/>
    <path d="M141 26h38l13 44h-64z" fill="#eec36b"/>
    <path d="M150 26l-5 44M160 26v44M170 26l5 44" stroke="#dcab4a"/>`,
  "reed-bookcase": html`
    <rect width="320" height="180" fill="#ece2df"/>
    <path d="M122 66V42M142 66V46M190 104V82M130 142v-24" stroke="#41626f" stroke-width="9"/>
    <path d="M132 66V38M180 104V78M156 142l-7-23" stroke="#b9552f" stroke-width="9"/>
    <path d="M200 104V84M120 142v-27M168 137h32" stroke="#5a7552" stroke-width="9"/>
    <circle cx="186" cy="55" r="10" fill="#eec36b"/>
    <path d="M110 155V28h100v127M110 67h100M110 105h100M110 143h100" fill="none" stroke="#b98552" stroke-width="6" stroke-linecap="round"/>`,
  "brook-sideboard": html`
    <rect width="320" height="180" fill="#dfe9e4"/>
    <path d="M96 130l-6 25M224 130l6 25" stroke="#65422a" stroke-width="6" stroke-linecap="round"/>
    <rect x="72" y="68" width="176" height="66" rx="6" fill="#7a5235"/>
    <path d="M78 74h49v54H78zM130 74h49v54h-49z" fill="#41626f"/>
    <path d="M183 82h59M183 101h59M183 120h59" stroke="#9a6c47" stroke-width="16"/>
    <path d="M120 101h.1M137 101h.1M208 82h9M208 101h9M208 120h9" stroke="#eec36b" stroke-width="4" stroke-linecap="round"/>
    <path d="M104 56q-18-10-12-26 12 8 12 26 2-20 16-24 2 16-16 24" fill="#5a7552"/>
    <path d="M94 54h20l-3 14H97z" fill="#d4744a"/>`,
};

export function picture(productId: string): Html {
  return html`
    <svg class="picture" viewBox="0 0 320 180" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      ${drawings[productId]}
      <rect y="156" width="320" height="24" opacity=".06"/>
    </svg>`;
}
