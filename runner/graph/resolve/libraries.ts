import { type Call, type Expression, receiverOf, spelling, unknown, verbOf } from "../facts.ts";
import type { Evaluator } from "./evaluator.ts";
import { collectionOf, definitionsIn, type Frame, none, type Value } from "./values.ts";

// How the project's values pass through the collections and the ORMs of Python, Go, Java and Ruby.

const oneRecord =
  /^(a?get|a?first|last|one|scalar|latest|earliest|take|sole|second|sample|detect|a?create|build|find|(find_by|find_or|first_or|create_or|get_or_404|one_or)\w*)!?$/;
const manyRecords =
  /^(all|filter(_by)?|exclude|where|not|or|merge|order(_by)?|reorder|limit|offset|distinct|only|defer|annotate|using|options|select(_\w+)?|reject|prefetch_related|includes|preload|eager_load|(left_)?joins?|group|lock|unscoped|page|per|to_a|iterator|sort_by|reverse|uniq)$/;
const eachRecord = /^(each\w*|find_each|(flat_|filter_)?map|select|reject|sum|any\?|all\?|detect|\w+_by)$/;
const takesModel = /(^|\.)(a?get_object_or_404|get_or_404|session\.get|db\.get|cast)$/;
const givesItem = /^(getFirst|getLast|removeFirst|removeLast|orElseGet|computeIfAbsent|block|join|setdefault)$/;
const givesSame = /^(distinct|limit|skip|findAny|subList|parallelStream|getContent|collectList|flatten|take)$/;

const instancesOf = (classes: Value[]): Value[] =>
  definitionsIn(classes, "class").map((definition) => ({ kind: "instance", definition }));

/** What a call of a library gives, where the project's own types come back out of it. */
export function libraryResult(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  const { language } = call.within.unit;
  if (language === "javascript" || language === "go") return none;
  const values = (expression: Expression | undefined) => evaluator.values(expression ?? unknown, frame);
  const [verb, name, receiver] = [verbOf(call), spelling(call.callee), receiverOf(call)];
  if (takesModel.test(name)) return instancesOf(values(call.arguments[0]));
  if (/^((List|Set|Stream|Optional)\.of(Nullable)?|Arrays\.asList)$/.test(name)) {
    return [collectionOf(() => call.arguments.flatMap(values))];
  }
  const isManager = receiver?.kind === "member" && /^(objects|query)$/.test(receiver.name);
  const records = instancesOf(values(isManager ? receiver.of : /\.query$/.test(name) ? call.arguments[0] : unknown));
  if (records.length > 0) return oneRecord.test(verb) ? records : [collectionOf(() => records)];

  return values(receiver).flatMap((value): Value[] => {
    if (value.kind === "collection") {
      if (givesItem.test(verb) || (language === "python" && oneRecord.test(verb))) return value.items();
      return givesSame.test(verb) || (language === "python" && manyRecords.test(verb)) ? [value] : none;
    }
    if (value.kind === "instance" && language === "java") return repositoryResult(verb, value, evaluator);
    if (value.kind !== "defined") return none;
    if (value.definition.kind === "object") return tableResult(verb, () => evaluator.elements([value]));
    if (language !== "ruby" || value.definition.kind !== "class") return none;
    // A relation answers to the scopes and finders of its class, so it counts as the class.
    return oneRecord.test(verb) || verb === "instance" ? instancesOf([value]) : manyRecords.test(verb) ? [value] : none;
  });
}

/** What a block is given by a relation of Active Record. */
export function libraryExpectation(call: Call, frame: Frame | undefined, evaluator: Evaluator): Value[] {
  if (call.within.unit.language !== "ruby" || !eachRecord.test(verbOf(call))) return none;
  const records = instancesOf(evaluator.values(receiverOf(call) ?? unknown, frame));
  return records.length > 0 ? [{ kind: "callback", parameters: [records] }] : none;
}

function tableResult(verb: string, held: () => Value[]): Value[] {
  if (/^(get|fetch|pop)$/.test(verb)) return held();
  if (verb === "items") return [collectionOf(() => [collectionOf((index) => (index === 0 ? none : held()))])];
  return verb === "values" ? [collectionOf(held)] : none;
}

/** Spring Data writes the methods of a `JpaRepository<Order, Long>`. */
function repositoryResult(verb: string, repository: Value, evaluator: Evaluator): Value[] {
  const bases = repository.kind === "instance" ? (repository.definition.bases ?? []) : [];
  const base = bases.find((one) => spelling(one).endsWith("Repository"));
  const records = evaluator.values((base?.kind === "instance" && base.typeArguments?.[0]) || unknown);
  if (/^(save(AndFlush)?|get(One|ById|ReferenceById))$/.test(verb)) return records;
  return records.length > 0 && /^(find|saveAll)/.test(verb) ? [collectionOf(() => records)] : none;
}
