package dev.sluice.internal.create;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.base.Message;
import dev.sluice.internal.base.RecordError;
import dev.sluice.internal.base.Reusables;
import dev.sluice.internal.base.Words;
import dev.sluice.internal.format.Block;
import dev.sluice.internal.format.Dialect;
import dev.sluice.internal.format.Document;
import dev.sluice.internal.format.JsonPaths;
import dev.sluice.internal.format.OpenKeys;
import dev.sluice.internal.format.RecordCursor;
import dev.sluice.internal.input.ReadSettings;
import dev.sluice.internal.mapping.ColumnMatcher;
import dev.sluice.internal.mapping.Names;
import dev.sluice.internal.mapping.TableSettings;
import dev.sluice.internal.table.NewTable;
import dev.sluice.options.Format;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at every value of the input, on several workers, and designs a table that holds them. */
public final class Survey {
  private static final int MOST_COLUMNS = 1600;

  private final List<Document> documents;
  private final TableSettings settings;
  private final Consumer<CharSequence> notices;
  private final JsonPaths paths;
  private final Queue<Surveyor> surveyors = new ConcurrentLinkedQueue<>();

  /** Each worker goes on with the surveyor that it had last, while the document is the same. */
  private final Reusables<AtomicReference<@Nullable Surveyor>> lastUsed =
      new Reusables<>(AtomicReference::new);

  private record Field(int document, String name, String column, Profile profile) {}

  public Survey(List<Document> documents, TableSettings settings, Consumer<CharSequence> notices) {
    paths = new JsonPaths(settings.map.keySet());
    this.documents = documents;
    this.settings = settings;
    this.notices = notices;
    for (Document document : documents) {
      document.makeRereadable();
      document.sniffForNewTable(settings.columns.size());
      document.outline().requireRecord(document.name(), this::isNamed);
      if (document.dialect().width() > MOST_COLUMNS) {
        throw tooWide();
      }
      surveyors.add(new Surveyor(document, paths));
    }
  }

  private boolean isNamed(String key) {
    return paths.isParent(key)
        || Stream.of(settings.map.keySet(), settings.types.keySet(), settings.columns)
            .anyMatch(names -> ColumnMatcher.findField(names, key) != null);
  }

  public void observe(Block block) {
    Document document = documents.get(block.origin().document());
    AtomicReference<@Nullable Surveyor> own = lastUsed.take();
    Surveyor surveyor = own.get();
    if (surveyor == null || !surveyor.document().equals(document)) {
      surveyor = new Surveyor(document, paths);
      surveyors.add(surveyor);
      own.set(surveyor);
    }
    surveyor.observe(block);
    lastUsed.give(own);
  }

  public NewTable design() {
    Map<String, Field> merged = new LinkedHashMap<>();
    // The workers made theirs in any order.
    Comparator<Surveyor> byInput = Comparator.comparingInt(surveyor -> surveyor.document().index());
    for (Surveyor surveyor : surveyors.stream().sorted(byInput).toList()) {
      for (Field field : fieldsOf(surveyor)) {
        Field known = merged.putIfAbsent(field.column(), field);
        if (known != null) {
          known.profile().merge(field.profile());
        }
      }
    }
    List<String> ignored =
        ColumnMatcher.ignoredAmong(merged.values().stream().map(Field::name).toList(), settings);
    List<Field> fields =
        merged.values().stream()
            .filter(field -> ColumnMatcher.findField(ignored, field.name()) == null)
            .filter(field -> !isPadding(field))
            .sorted(
                Comparator.comparingInt(Field::document)
                    .thenComparingLong(field -> field.profile().position))
            .toList();
    if (fields.size() > MOST_COLUMNS) {
      throw tooWide();
    } else if (fields.isEmpty() && settings.create) {
      throw noFields(documents.getFirst());
    }
    List<Field> own =
        settings.create && isJson() && !settings.columns.isEmpty() ? listed(fields) : fields;
    return define(own, folderFields(own));
  }

  private boolean isJson() {
    return documents.stream().anyMatch(document -> document.dialect().format() == Format.JSONL);
  }

  /** Returns a field for each listed column. A lone one that no key fills takes whole records. */
  private List<Field> listed(List<Field> keys) {
    List<Field> fields = new ArrayList<>();
    for (String column : settings.columns) {
      var unseen = new Profile();
      unseen.kinds = settings.columns.size() == 1 ? Profile.NESTED : 0;
      fields.add(
          keys.stream()
              .filter(key -> target(key).equals(column))
              .findFirst()
              .or(() ->
                  keys.stream().filter(key -> Names.areAlike(target(key), column)).findFirst())
              .orElse(new Field(0, column, column, unseen)));
    }
    return fields;
  }

  /** A folder's field shares the column of a file's field that has its name. */
  private List<Field> folderFields(List<Field> own) {
    List<Field> all = new ArrayList<>(own);
    List<String> ignored = ColumnMatcher.ignoredAmong(List.of(), settings);
    FolderProfiles.of(documents)
        .forEach((name, profile) -> {
          var field = new Field(0, name, Names.clean(name), profile);
          if (!field.column().isEmpty() && ColumnMatcher.findField(ignored, name) == null) {
            all.stream()
                .filter(other -> Names.clean(target(other)).equals(Names.clean(target(field))))
                .findFirst()
                .ifPresentOrElse(other -> other.profile().merge(profile), () -> all.add(field));
          }
        });
    return all.subList(own.size(), all.size());
  }

  private String target(Field field) {
    String mapped = ColumnMatcher.findField(settings.map.keySet(), field.name());
    return mapped != null ? requireNonNull(settings.map.get(mapped)) : field.column();
  }

  /** A trailing delimiter makes no column, nor does the empty margin of a sheet's table. */
  private boolean isPadding(Field field) {
    Dialect dialect = documents.get(field.document()).dialect();
    boolean last = field.profile().position == dialect.width() - 1 && dialect.width() > 1;
    boolean margin = dialect.isSheet() && dialect.header() != null;
    return (last || margin) && field.name().isBlank() && field.profile().kinds == 0;
  }

  /** JSON keys get their column names only once all of them are known. */
  private List<Field> fieldsOf(Surveyor surveyor) {
    Document document = surveyor.document();
    List<Profile> profiles = surveyor.profiles();
    boolean json = document.dialect().format() == Format.JSONL;
    List<String> given =
        json
            ? surveyor.keys()
            : !settings.columns.isEmpty()
                ? settings.columns
                : requireNonNullElse(document.dialect().header(), List.of());
    List<String> names =
        IntStream.range(0, profiles.size())
            .mapToObj(field -> field < given.size() ? given.get(field) : "")
            .toList();
    List<String> columns = json ? names : Names.distinct(names);
    return IntStream.range(0, names.size())
        .mapToObj(field ->
            new Field(document.index(), names.get(field), columns.get(field), profiles.get(field)))
        .toList();
  }

  private NewTable define(List<Field> own, List<Field> ofFolders) {
    List<Field> fields = Stream.concat(own.stream(), ofFolders.stream()).toList();
    ReadSettings read = documents.get(0).settings();
    boolean json = isJson();
    boolean commaDoubted =
        documents.get(0).dialect().syntax().delimiter().equals(",")
            || own.stream().anyMatch(field -> field.profile().provesPoint());
    boolean commaExpected =
        read.decimal != null
            ? read.decimal == ','
            : !commaDoubted && own.stream().anyMatch(field -> field.profile().provesComma());
    List<String> columns = fields.stream().map(Field::column).toList();
    List<String> distinct = json ? Names.distinct(columns) : columns;
    Map<String, String> types = new LinkedHashMap<>();
    Map<String, String> map = new HashMap<>(settings.map);
    for (int index = 0; index < fields.size(); index++) {
      Field field = fields.get(index);
      String mapped = ColumnMatcher.findField(settings.map.keySet(), field.name());
      String column =
          mapped != null ? requireNonNull(settings.map.get(mapped)) : distinct.get(index);
      String chosen = NewTable.chosenType(settings, column, field.name());
      types.put(
          column, chosen != null ? chosen : field.profile().type(commaExpected, commaDoubted));
      if (json && (settings.columns.isEmpty() || !column.equals(field.name()))) {
        map.put(field.name(), column);
      }
      if (mapped == null
          && !column.equals(field.name())
          && (json
              || index >= own.size()
              || documents.get(field.document()).dialect().header() != null)) {
        notices.accept(
            "The field " + Words.quoted(field.name()) + " becomes the column " + column + ".");
      }
      if (chosen == null) {
        TypeNotes.of(
                column, field.profile(), profile -> profile.type(commaExpected, commaDoubted), read)
            .ifPresent(notices);
      }
    }
    if (settings.create
        && read.dateFormat != null
        && types.values().stream().noneMatch(type -> type.matches("(?i)(date|timestamp).*"))) {
      notices.accept(
          Message.of(
              "No column holds only dates as --date-format describes them. To load one as such, use --type COLUMN=TYPE."));
    }
    return NewTable.completed(types, map, settings, fields.stream().map(Field::name).toList());
  }

  /** If no record could be read, the first says why. */
  private static Failure noFields(Document document) {
    Block sample = document.sniff(null);
    RecordCursor records = document.records(new OpenKeys());
    try {
      records.open(sample);
      records.next();
      return new Failure(document.name() + " has no fields to make a table from.", "");
    } catch (RecordError e) {
      return new Failure(e.at(document.name(), sample.line(records.index())), e.wayOut());
    }
  }

  private static Failure tooWide() {
    return new Failure(
        "The input has more than the "
            + Words.count(MOST_COLUMNS, "column")
            + " that a table can have.",
        "");
  }
}
