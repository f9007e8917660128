export function el(tag, props, ...children) {
  const node = Object.assign(document.createElement(tag), props);
  node.append(...children);
  return node;
}

export const button = (label, onclick) => el("button", { type: "button", onclick }, label);
