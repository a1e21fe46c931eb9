// Holds requests and replies to an OpenAPI document, more strictly than the document itself does:
// it leaves objects open, so that a later release may add fields, and here they are closed.

import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";

/** The schemas of the values inside one that `schema` describes. */
const members = (schema) =>
  [
    ...Object.values(schema.properties ?? {}),
    ...(schema.prefixItems ?? []),
    schema.items,
    schema.additionalProperties,
  ].filter((member) => member instanceof Object);

/** The schemas that describe the same value as `schema`. */
const parts = (schema) => [schema.oneOf, schema.anyOf, schema.allOf].flatMap((list) => list ?? []);

/** `schema`, and every schema that is written inside it. */
const within = (schema) => [schema, ...[...members(schema), ...parts(schema)].flatMap(within)];

/** Whether it allows any value, or any object. */
const isBare = (schema) =>
  !["$ref", "oneOf", "anyOf", "allOf", "enum", "const", "properties"].some((keyword) => keyword in schema) &&
  [schema.type ?? "object"].flat().includes("object") &&
  schema.additionalProperties === undefined;

/** Whether any part of `schema` is bare, other than one whose description says "any JSON". */
export function hasBarePart(schema) {
  if (!schema.properties && /any\sJSON/i.test(schema.description)) return false;
  return isBare(schema) || [...members(schema), ...parts(schema)].some(hasBarePart);
}

function close(schema) {
  const mayBeObject = [schema.type ?? "object"].flat().includes("object");
  if (mayBeObject && !isBare(schema)) schema.unevaluatedProperties = false;
  return schema;
}

export class Contract {
  #ajv = new Ajv({
    strictTypes: false,
    strictTuples: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
    keywords: ["components", "discriminator", "example", "x-default", "x-given-by"],
  });
  #validators = new Map();

  constructor(document) {
    this.document = document;
    /** Each operation, by its method and path. */
    this.operations = new Map(
      Object.entries(document.paths).flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
      ),
    );
    /** Those that have not yet succeeded. */
    this.untried = new Set(this.operations.keys());
    const components = structuredClone(document.components);
    Object.values(components.schemas).flatMap(within).flatMap(members).forEach(close);
    this.#ajv.addSchema({ components }, "api");
  }

  /** Checks a value against a schema, or against the component of that name. */
  check(schema, value, what) {
    if (typeof schema === "string") schema = { $ref: `#/components/schemas/${schema}` };
    const text = JSON.stringify(schema).replaceAll('"#/', '"api#/');
    if (!this.#validators.has(text)) {
      const own = JSON.parse(text);
      [own, ...within(own).flatMap(members)].forEach(close);
      this.#validators.set(text, this.#ajv.compile(own));
    }
    const validate = this.#validators.get(text);
    if (validate(value)) return;
    // Of the choices in a `oneOf`, the one that got furthest is the likeliest to be meant.
    const errors = validate.errors.toSorted((a, b) => b.instancePath.length - a.instancePath.length);
    const told = errors.map((it) => `${it.instancePath} ${it.message} ${JSON.stringify(it.params)}`);
    assert.fail(`${what}:\n${[...new Set(told)].slice(0, 8).join("\n")}\n${JSON.stringify(value).slice(0, 2000)}`);
  }

  /** A function that calls a route, such as `GET /v1/state/{path}`, checks all that passes, and gives the reply. */
  client(url, token) {
    return async (route, { body, status = 200, ...values } = {}) => {
      const [operation, [method, pattern]] = [this.operations.get(route), route.split(" ")];
      const query = new URLSearchParams();
      let path = pattern;
      for (const [name, value] of Object.entries(values)) {
        const parameter = operation.parameters.find((it) => it.name === name);
        assert.ok(parameter, `${route} does not take ${name}`);
        if (status === 200) this.check(parameter.schema, value, `${name} of ${route}`);
        if (parameter.in === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
        else query.set(name, value);
      }
      if (body && status === 200) this.check(Object.values(operation.requestBody.content)[0].schema, body, route);
      const headers = { Authorization: `Bearer ${token}` };
      const response = await fetch(`${url}${path}?${query}`, { method, headers, body: JSON.stringify(body) });
      const what = `${method} ${path}?${query}`;
      if (response.status !== status) assert.fail(`${what} gave ${response.status}: ${await response.text()}`);
      const type = response.headers.get("content-type").split(";")[0];
      const content = (operation.responses[status] ?? operation.responses.default).content[type];
      assert.ok(content, `${what} is not said to give ${type}`);
      if (response.ok) this.untried.delete(route);
      const replies = await read(response, type);
      replies.forEach((reply) => this.check(content.schema, reply, what));
      return replies[0];
    };
  }
}

/** The values in a response. Of a stream, only the first. */
async function read(response, type) {
  if (type === "application/json") return [await response.json()];
  if (type === "application/x-ndjson") return (await response.text()).trim().split("\n").map(JSON.parse);
  if (type !== "text/event-stream") return [await response.text()];
  let heard = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const data = (heard += text).match(/^data: (.*)\n/m);
    if (data) return [JSON.parse(data[1])];
  }
  assert.fail("the stream ended with no event");
}
