export interface TestCase {
  status?: string;
  name?: string | null;
  classname?: string | null;
  system_output?: string | null;
  stack_trace?: string | null;
}

/** @route GET /projects/:id/pipelines/:pipeline_id/test_report */
export interface TestReport {
  test_suites?: { name?: string; test_cases?: TestCase[] }[];
}
