// What an operator preloads into the executable. Its exporter writes each span's name to the log.
import { NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';

const exporter = {
  export(spans, done) {
    for (const { name } of spans) console.error(JSON.stringify({ span: name }));
    done({ code: 0 });
  },
};
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
