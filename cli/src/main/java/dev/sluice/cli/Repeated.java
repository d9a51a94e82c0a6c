package dev.sluice.cli;

import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A flag or an argument that may be given any number of times. */
record Repeated(ArgSpec spec) {
  static Repeated files(boolean required, String description) {
    return new Repeated(
        PositionalParamSpec.builder()
            .paramLabel("FILE")
            .type(String[].class)
            .index("0..*")
            .arity(required ? "1..*" : "0..*")
            .required(required)
            .description(description)
            .build());
  }

  List<String> values() {
    String[] values = spec.getValue();
    return values == null ? List.of() : List.of(values);
  }
}
