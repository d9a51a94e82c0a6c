package dev.sluice.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.OptionSpec;

/** Lists a command's flags under their headings, after those that have none. */
final class GroupedHelp implements IHelpSectionRenderer {
  private final List<FlagGroup> groups;

  GroupedHelp(List<FlagGroup> groups) {
    this.groups = groups;
  }

  @Override
  public String render(Help help) {
    List<OptionSpec> others = new ArrayList<>(help.commandSpec().options());
    var grouped = new StringBuilder();
    for (FlagGroup group : groups) {
      others.removeAll(group.options());
      grouped
          .append(help.createHeading("%n" + group.heading() + ":%n"))
          .append(list(help, group.options()));
    }
    return list(help, others) + grouped;
  }

  private static String list(Help help, List<OptionSpec> options) {
    return help.optionListExcludingGroups(
        options.stream().filter(option -> !option.hidden()).toList(),
        help.createDefaultLayout(),
        null,
        help.parameterLabelRenderer());
  }
}
