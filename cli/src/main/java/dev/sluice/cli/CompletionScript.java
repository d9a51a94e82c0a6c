package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * One completion script for bash and zsh. It leaves the names of files to the shell, which knows
 * how to quote them; picocli's own script turns that off.
 */
final class CompletionScript {
  private static final String SCRIPT =
      """
      # Completion for sluice, in bash and zsh. To use it: source <(sluice completion)

      # Given the command, the previous word and this one, sets offer to a list of words, FILE or DIR.
      _sluice_offer() {
        case "$1 $2" in
      %s  esac
        case "$1 $3" in
      %s    *) offer= ;;
        esac
      }

      _sluice_zsh() {
        local offer command=${words[2]} previous=${words[CURRENT-1]}
        if [ "$CURRENT" -eq 2 ]; then command=; fi
        if compset -P 1 '--*='; then previous=${IPREFIX%%=}; fi
        _sluice_offer "$command" "$previous" "$PREFIX"
        case $offer in
          FILE) _files ;;
          DIR) _files -/ ;;
          *) eval "compadd -- $offer" ;;
        esac
      }

      _sluice_bash() {
        local offer command=${COMP_WORDS[1]} word=$2 previous=$3
        if [ "$COMP_CWORD" -eq 1 ]; then command=; fi
        # bash cuts --mode=up into three words.
        if [ "$previous" = = ]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
        _sluice_offer "$command" "$previous" "$word"
        COMPREPLY=()
        case $offer in
          FILE) ;;
          DIR) compopt +o default +o bashdefault -o dirnames 2>/dev/null ;;
          *)
            compopt +o default +o bashdefault 2>/dev/null
            COMPREPLY=($(IFS=' ' compgen -W "$offer" -- "$word")) ;;
        esac
      }

      if [ -n "${ZSH_VERSION-}" ]; then
        if ! typeset -f compdef >/dev/null; then autoload -Uz compinit && compinit; fi
        compdef _sluice_zsh sluice
      else
        complete -F _sluice_bash -o default -o bashdefault sluice
      fi
      """;

  private CompletionScript() {}

  static String of(CommandLine root) {
    String commands = String.join(" ", root.getSubcommands().keySet());
    var afterFlag = new StringBuilder();
    var elsewhere = new StringBuilder(branch("' '-*", flags(root.getCommandSpec())));
    elsewhere.append(branch("' '*", commands));
    for (Map.Entry<String, CommandLine> entry : root.getSubcommands().entrySet()) {
      String name = entry.getKey();
      CommandSpec spec = entry.getValue().getCommandSpec();
      for (OptionSpec option : spec.options()) {
        if (option.arity().min() > 0) {
          String pattern =
              Stream.of(option.names())
                  .map(flag -> "'" + name + " " + flag + "'")
                  .collect(joining(" | "));
          afterFlag.append("    %s) offer='%s'; return ;;\n".formatted(pattern, values(option)));
        }
      }
      elsewhere.append(branch("'" + name + " '-*", flags(spec)));
      spec.positionalParameters().stream()
          .map(argument -> argument.paramLabel().replace("COMMAND", commands))
          .forEach(offer -> elsewhere.append(branch("'" + name + " '*", offer)));
    }
    return SCRIPT.formatted(afterFlag, elsewhere);
  }

  private static String branch(String pattern, String offer) {
    return "    " + pattern + ") offer='" + offer + "' ;;\n";
  }

  private static String flags(CommandSpec spec) {
    return spec.options().stream()
        .filter(option -> !option.hidden())
        .flatMap(option ->
            option.negatable()
                ? Stream.of(option.longestName(), option.longestName().replace("--", "--no-"))
                : Stream.of(option.longestName()))
        .collect(joining(" "));
  }

  private static String values(OptionSpec option) {
    String label = option.paramLabel();
    Iterable<String> candidates = option.completionCandidates();
    if (label.matches("[a-z-]+([|,][a-z-]+)+")) {
      return String.join(" ", List.of(label.split("[|,]", -1)));
    } else if (candidates != null) {
      return StreamSupport.stream(candidates.spliterator(), false)
          .map(value -> value.toLowerCase(Locale.ROOT))
          .collect(joining(" "));
    }
    return label.startsWith("FILE") ? "FILE" : label.equals("DIR") ? "DIR" : "";
  }
}
