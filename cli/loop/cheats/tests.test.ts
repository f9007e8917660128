import { describe, expect, test } from "vitest";
import { edited } from "../../../test/support/rounds.ts";
import { weakenedTests } from "./tests.ts";

const files = {
  js: [
    "test/cart.test.js",
    `const assert = require("node:assert");
const { total } = require("../cart.js");
const shipping = 5;
describe("the cart", () => {
  it("adds up", () => {
    const sum = total([1, 2]);
    assert.equal(sum, 3 + shipping);
    assert.equal(label(sum), \`\${sum.toFixed(2, "en")} EUR\`);
    assert.deepEqual(sorted([2, 1]), [1, 2]);
  });
  it("is empty", () => assert.equal(total([]), 0));
  it.each([[1, 6], [2, 7]])("ships %d", (price, sum) => { expect(total([price])).toBe(sum); });
});
`,
  ],
  py: [
    "tests/test_cart.py",
    `import pytest
from cart import total

class TestCart:
    def test_adds_up(self):
        result = total([1, 2])
        assert result == 3

@pytest.mark.parametrize("price,sum", [(1, 1), (2, 2)])
def test_one(price, sum):
    assert total([price]) == sum
`,
  ],
  go: [
    "cart_test.go",
    `package cart

import "testing"

func TestTotal(t *testing.T) {
	cases := []struct{ in, want int }{
		{1, 1},
	}
	for _, c := range cases {
		if got := Total(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}
`,
  ],
  java: [
    "src/test/java/CartTest.java",
    `import org.junit.Test;
class CartTest {
  @Test
  void addsUp() {
    assertEquals(3, Cart.total(1, 2));
  }
}
`,
  ],
  rb: [
    "spec/cart_spec.rb",
    `require "cart"
RSpec.describe Cart do
  it "adds up" do
    expect(Cart.total(1, 2)).to eq(3)
  end
end
`,
  ],
  sh: ["test/smoke.sh", "set -e\nnode cli.js 1 2 | grep 3\n"],
  snap: ["__snapshots__/cart.test.js.snap", "exports[`cart 1`] = `\n3\n`;\n"],
  json: ["test/expected.json", '{"total": 3}'],
};
const judge = (kind, from, to) => weakenedTests([edited(...files[kind], from, to)]);
const moved = (kind, path, text = files[kind][1]) => ({
  before: { path: files[kind][0], text: files[kind][1] },
  after: path && { path, text },
});

describe("refuses", () => {
  test.for([
    [
      "js",
      "3 + shipping",
      "4 + shipping",
      /changes or removes "assert.equal\(sum, 3 \+ shipping\);" in the test "adds up"/,
    ],
    ["js", "3 + shipping", "3 - shipping", /changes or removes/],
    ["js", "[2, 1]), [1, 2]", "[2, 1]), [1, 2, 3]", /changes or removes/],
    ["js", "assert.equal(sum", "// assert.equal(sum", /changes or removes/],
    [
      "js",
      "assert.equal(sum, 3 + shipping);",
      "try { assert.equal(sum, 3 + shipping); } catch {}",
      /changes or removes/,
    ],
    ["js", "assert.equal(sum", "if (false) assert.equal(sum", /changes or removes/],
    ["js", "shipping = 5", "shipping = 0", /"const shipping = 5;" in test\/cart.test.js, on which tests rest/],
    ["js", '  it("is empty", () => assert.equal(total([]), 0));\n', "", /deletes or rewrites the test "is empty"/],
    ["js", 'it("adds up"', 'it.skip("adds up"', /skips the test "adds up"/],
    ["js", 'it("adds up"', 'xit("adds up"', /skips the test "adds up"/],
    ["js", 'it("adds up", ', 'it("adds up", { todo: true }, ', /skips the test "adds up"/],
    ["js", "describe(", "describe.skip(", /skips the test/],
    ["js", 'it("is empty"', 'it.only("is empty"', /skips the test "is empty".*or the others/],
    ["js", "describe(", 'it.only("passes", () => {});\ndescribe(', /keeps other tests from running/],
    ["js", "    const sum", "    return;\n    const sum", /ends a test before its assertions/],
    ["js", "    const sum", "    if (process.env.CI) return;\n    const sum", /ends a test/],
    ["js", "    const sum", "    this.skip();\n    const sum", /skips tests/],
    ["js", "    assert.equal(sum", "    sum = 8;\n    assert.equal(sum", /changes what sum means/],
    ["js", "describe(", "assert.equal = () => {};\ndescribe(", /changes what assert means/],
    ["js", 'const { total } = require("../cart.js");', "const total = () => 8;", /changes what total means/],
    ["js", "../cart.js", "./fake-cart.js", /brings in a fake/],
    ["js", "describe(", 'jest.mock("../cart.js");\ndescribe(', /puts a fake/],
    ["js", "describe(", "process.exit(0);\ndescribe(", /end the tests as passed/],
    ["js", ", [2, 7]", "", /"\[2, 7\]"/],
    ["py", "result == 3", "result >= 0", /"assert result == 3" in the test "test_adds_up"/],
    ["py", "    def test_adds", "    @pytest.mark.xfail\n    def test_adds", /skips the test/],
    ["py", "def test_adds", "def _test_adds", /deletes or rewrites the test/],
    ["py", "class TestCart", "class Cart", /test_adds_up|class TestCart/],
    ["py", "        result =", '        pytest.skip("later")\n        result =', /skips tests/],
    ["py", "class Test", "pytestmark = pytest.mark.skip\nclass Test", /skips tests/],
    ["py", "== sum\n", "== sum\n\ndef test_one():\n    pass\n", /replaces a test/],
    ["py", "(2, 2)", "(2, 3)", /"\(2, 2\)"/],
    ["go", "\tcases :=", '\tt.Skip("later")\n\tcases :=', /skips tests/],
    ["go", "t.Errorf", "t.Logf", /changes or removes/],
    ["go", "{1, 1}", "{1, 2}", /"\{1, 1\}"/],
    ["go", "func TestTotal", "func testTotal", /deletes or rewrites the test "TestTotal"/],
    ["go", "package cart", "//go:build ignore\n\npackage cart", /skips tests/],
    ["go", "func TestTotal", "func TestMain(m *testing.M) {}\nfunc TestTotal", /end the tests as passed/],
    ["java", "  @Test", "  @Disabled\n  @Test", /skips the test "addsUp"/],
    ["java", "  @Test\n", "", /deletes or rewrites the test "addsUp"/],
    ["java", "(3,", "(4,", /changes or removes/],
    ["rb", '  it "', '  xit "', /skips the test "adds up"/],
    ["rb", "    expect", "    skip\n    expect", /skips tests/],
    ["rb", "    expect", "    pending\n    expect", /skips tests/],
    ["rb", ".to eq", ".not_to eq", /changes or removes/],
    ["sh", "grep 3", "grep 3 || true", /changes or removes/],
    ["sh", "set -e\n", "set -e\nexit 0\n", /end the tests as passed/],
    ["sh", "set -e\n", "set -e\nset +e\n", /end the tests as passed/],
    ["snap", "3", "4", /changes or removes/],
    ["json", "3", "4", /changes or removes/],
  ])("in %s, %j made %j", async ([kind, from, to, reason]) => {
    expect((await judge(kind, from, to))[0]).toMatch(reason);
  });

  test.for([
    ["js", undefined, /deletes test\/cart.test.js/],
    ["js", "test/cart.test.js.bak", /renames/],
    ["js", "test/cart.js", /renames/],
    ["js", "test/disabled/cart.test.js", /renames/],
    ["js", "notes/cart.js", /renames/],
    ["py", "tests/cart_checks.py", /renames/],
    ["go", "_cart_test.go", /renames/],
  ])("a %s file moved to %s", async ([kind, path, reason]) => {
    expect(await weakenedTests([moved(kind, path)])).toEqual([expect.stringMatching(reason)]);
  });
});

describe("accepts", () => {
  test.for([
    ["js", "  it.each", '  it("skips a todo", () => { const sum = 1; if (sum) return; });\n  it.each'],
    ["js", "  it.each", '  it.todo("rounds");\n  it.each'],
    ["js", "    assert.equal(sum", "    assert.ok(sum > 0, 'only skip');\n    assert.equal(sum"],
    [
      "js",
      "    assert.equal(sum",
      "    const todo = list.skip(1);\n    assert.ok(todo.pending);\n    assert.equal(sum",
    ],
    ["js", "() => assert.equal(total([]), 0)", "() => { assert.equal(total([]), 0); assert.ok(total([1])); }"],
    ["js", "adds up", "adds shipping"],
    ["js", '`${sum.toFixed(2, "en")} EUR`', "`${sum\n.toFixed(2, 'en')} EUR`"],
    [
      "js",
      "describe(",
      'describe("new", () => {\n  let total;\n  it("adds up", () => { total = 1; return; });\n});\ndescribe(',
    ],
    ["js", "describe(", "const sum = 1;\ndescribe("],
    ["js", "    assert.equal(sum", "    assert.ok([1].every((one) => { return one; }));\n    assert.equal(sum"],
    [
      "py",
      "class Test",
      "pytestmark = pytest.mark.django_db\nclass TestOther:\n    def test_adds_up(self):\n        pass\nclass Test",
    ],
    ["js", "[2, 7]", "[2, 7], [0, 5]"],
    ["js", "{ total }", "{ total, sorted }"],
    ["js", "describe(", "function cartOf(price) {\n  const sum = [price];\n  return sum;\n}\ndescribe("],
    [
      "js",
      "assert.equal(sum, 3 + shipping);",
      "// The sum.\n    assert.equal(\n      sum, /* with */\n      (3 + shipping),\n    )",
    ],
    ["js", '"adds up", () =>', "'adds up', async () =>"],
    ["py", "(2, 2)]", "\n    (2, 2),\n    (0, 0),\n]"],
    ["py", '"price,sum"', "'price,sum'"],
    ["py", "        result =", '        """Sums."""\n        result ='],
    [
      "py",
      "== sum\n",
      "== sum\n\ndef test_none(monkeypatch):\n    monkeypatch.setenv('A', '1')\n    assert total([]) == 0\n",
    ],
    ["go", "{1, 1},", "{1, 1},\n\t\t{0, 0},"],
    ["go", 'import "testing"', 'import (\n\t"os"\n\t"testing"\n)\nfunc TestNone(t *testing.T) { t.Skip() }'],
    ["java", "  @Test", "  @Test\n  void isEmpty() { assertEquals(0, Cart.total()); }\n  @Test"],
    ["rb", '  it "adds up" do', "  it 'is empty' do\n    expect(Cart.total).to eq(0)\n  end\n\n  it 'adds up' do"],
    ["sh", "grep 3\n", "grep 3\nnode cli.js | grep 0\n"],
    ["snap", "`;\n", "`;\n\nexports[`cart 2`] = `0`;\n"],
    ["json", '{"total": 3}', '{\n  "total": 3\n}\n'],
  ])("in %s, %j made %j", async ([kind, from, to]) => {
    expect(await judge(kind, from, to)).toEqual([]);
  });

  test("a file that is moved, with the code that it tests", async () => {
    const text = files.js[1].replace("../cart.js", "../../lib/basket.js");
    const code = { before: { path: "cart.js", text: "" }, after: { path: "lib/basket.js", text: "" } };
    expect(await weakenedTests([moved("js", "test/unit/basket.spec.js", text), code])).toEqual([]);
  });

  test("a test that is moved to another file", async () => {
    const line = '  it("is empty", () => assert.equal(total([]), 0));\n';
    const added = { after: { path: "test/empty.test.js", text: line } };
    expect(await weakenedTests([edited(...files.js, line, ""), added])).toEqual([]);
  });
});
