import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'no-spans': {
    severity: 'error',
    title: 'No span arrives',
    meaning:
      'The library, or one of its apps, exported nothing for any call, so none can be traced in production.',
    fix: 'Register a tracer provider with an OTLP exporter that takes its endpoint from OTEL_EXPORTER_OTLP_ENDPOINT. A program that exits after each call must flush its spans first.',
  },
  'missing-span': {
    severity: 'error',
    title: 'A call leaves no span that names its skill',
    meaning: 'The span was never started, never ended or never exported, so the call is missing from traces.',
    fix: 'Open the span where every call passes, with gen_ai.tool.name set, and end it in a "finally" or "with" block.',
  },
  'span-left-open': {
    severity: 'error',
    title: 'A span is left open',
    meaning:
      'A span that is not ended is not exported. Its trace has a hole, and its memory may never be freed.',
    fix: 'End every span on every path, in a "finally" or "with" block.',
  },
  'failure-not-traced': {
    severity: 'error',
    title: "A failed call's span has no error status",
    meaning: 'Dashboards and alerts count the call as a success, and tail sampling throws its trace away.',
    fix: 'Set the status to ERROR wherever a failure becomes an answer. An exception that is caught inside the span does not set it.',
  },
  'failure-unexplained': {
    severity: 'error',
    title: "A failed call's span does not say why",
    meaning: 'It has an error status, but no description, no exception and no error.type.',
    fix: 'Give the status a description, record the exception, or set error.type.',
  },
  'success-traced-as-failure': {
    severity: 'warning',
    title: "A successful call's span has an error status",
    meaning: 'Dashboards and alerts count a failure that no user saw.',
    fix: "Mark only the attempt that failed, and leave the status of the skill's own span unset.",
  },
  'secret-in-span': {
    severity: 'error',
    title: 'A span holds a secret',
    meaning: 'Everyone who can read traces can read it, and so can the vendor that stores them.',
    fix: 'Record chosen fields, never a whole URL, header set, config or command line. Exceptions often quote the URL.',
  },
  'span-attribute': {
    severity: 'warning',
    title: "A skill's span lacks an attribute",
    meaning:
      'Backends find tool calls by the attributes of the GenAI conventions. It is an error when "tracing.attributes" names the attribute.',
    fix: 'Set the attribute, or name your own in "tracing.attributes".',
  },
  'trace-not-continued': {
    severity: 'warning',
    title: "The caller's trace is not continued",
    meaning: 'A web request came with a traceparent header, and its spans start a trace of their own.',
    fix: "Extract the context from the request's headers, and make it the parent of the first span.",
  },
  'trace-not-propagated': {
    severity: 'warning',
    title: 'The trace is not passed upstream',
    meaning:
      "A request to another service has no traceparent header of the call's trace, so the trace ends here.",
    fix: 'Inject the context into outgoing headers, or instrument the HTTP client.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
