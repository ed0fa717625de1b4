const TREE = { pitch: 17, mostLeaves: 120, closedBranches: 40 };

/** A tree's leaves, and then its `joins` of [left, right, height]. The last is the root. */
function treeNodes({ leaves, joins }) {
  const nodes = leaves.map((member) => ({ member, height: 0, size: 1, children: [] }));
  for (const [left, right, height] of joins) {
    const children = [nodes[left], nodes[right]];
    nodes.push({ height, children, size: children[0].size + children[1].size });
  }
  nodes.forEach((node, number) => (node.number = number));
  return nodes;
}

function membersOf(branch) {
  const [members, waiting] = [[], [branch]];
  while (waiting.length) {
    const node = waiting.pop();
    if (node.children.length) waiting.push(...node.children);
    else members.push(node.member);
  }
  return members;
}

/** The branches to draw as one line each: the highest joins are opened until there are enough. */
function visibleBranches(root) {
  const branches = [root];
  while (branches.length < (root.size > TREE.mostLeaves ? TREE.closedBranches : root.size)) {
    const closed = branches.filter((branch) => branch.size > 1);
    const highest = closed.reduce((a, b) => (b.height > a.height ? b : a));
    branches.splice(branches.indexOf(highest), 1, ...highest.children);
  }
  return branches;
}

/** `tip(branch, x, y, room)` draws what stands at the end of a visible branch. */
function treeChart(root, tip) {
  const [branches, width] = [visibleBranches(root), CHART.wide];
  const end = Math.round(0.42 * width);
  const x = scale([root.height || 1, 0], 6, end);
  const levels = new Map(branches.map((branch, n) => [branch, (n + 0.7) * TREE.pitch]));
  let path = "";
  function place(node) {
    if (levels.has(node)) return [end, levels.get(node)];
    const [[x1, y1], [x2, y2]] = node.children.map(place);
    path += `M${x1},${y1}H${x(node.height)}V${y2}H${x2}`;
    return [x(node.height), (y1 + y2) / 2];
  }
  place(root);
  const tips = branches.map((branch) => tip(branch, end + 8, levels.get(branch), width - end - 8));
  const drawing = canvas(
    width,
    (branches.length + 0.5) * TREE.pitch,
    svg("path", { class: "branch", d: path }),
    tips,
  );
  return filled(drawing, { role: "group" }, []);
}
