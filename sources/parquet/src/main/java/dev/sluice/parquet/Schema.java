package dev.sluice.parquet;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** A file's fields, and all their columns. */
record Schema(List<Member> fields, List<Column> columns) {
  private static final int MOST_DEPTH = 200;
  private static final int INT96_BYTES = 12;

  record Member(String name, Shape shape, Optional<String> whyUnreadable) {}

  /** An element of the schema, with the levels that count it and all above it. */
  private record Node(
      SchemaElement element, List<Node> children, List<Column> columns, int level, int depth) {
    boolean isRepeated() {
      return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean hasOneRepeatedChild() {
      return children.size() == 1 && children.getFirst().isRepeated();
    }

    boolean isList() {
      return element.converted_type == ConvertedType.LIST
          || (element.isSetLogicalType() && element.logicalType.isSetLIST());
    }

    boolean isMap() {
      return element.converted_type == ConvertedType.MAP
          || element.converted_type == ConvertedType.MAP_KEY_VALUE
          || (element.isSetLogicalType() && element.logicalType.isSetMAP());
    }

    boolean hasNamesakes() {
      return children.stream().map(child -> child.element().name).distinct().count()
          < children.size();
    }

    Stream<Node> withDescendants() {
      return Stream.concat(Stream.of(this), children.stream().flatMap(Node::withDescendants));
    }
  }

  /** The elements are a tree, written parents first. */
  static Schema of(List<SchemaElement> elements) {
    Iterator<SchemaElement> rest = elements.iterator();
    List<Column> columns = new ArrayList<>();
    List<Member> fields = new ArrayList<>();
    for (int left = rest.next().num_children; left > 0; left--) {
      Node node = parse(rest, List.of(), 0, 0, columns);
      fields.add(new Member(node.element().name, shapeOf(node), whyUnreadable(node)));
    }
    Damage.check(!rest.hasNext(), "its schema is not a tree");
    return new Schema(fields, columns);
  }

  private static Node parse(
      Iterator<SchemaElement> rest,
      List<String> parents,
      int parentLevel,
      int parentDepth,
      List<Column> columns) {
    Damage.check(rest.hasNext() && parents.size() < MOST_DEPTH, "its schema is not a tree");
    SchemaElement element = rest.next();
    List<String> path = Stream.concat(parents.stream(), Stream.of(element.name)).toList();
    FieldRepetitionType repetition = requireNonNull(element.repetition_type);
    int level = parentLevel + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1);
    int depth = parentDepth + (repetition == FieldRepetitionType.REPEATED ? 1 : 0);
    int first = columns.size();
    List<Node> children = new ArrayList<>();
    while (children.size() < element.num_children) {
      children.add(parse(rest, path, level, depth, columns));
    }
    if (children.isEmpty() && element.isSetType()) {
      columns.add(
          new Column(
              first,
              String.join(".", path),
              element.type,
              lengthOf(element),
              ValueType.of(element),
              level,
              depth));
    }
    return new Node(
        element, children, List.copyOf(columns.subList(first, columns.size())), level, depth);
  }

  private static int lengthOf(SchemaElement leaf) {
    Damage.check(
        leaf.type != Type.FIXED_LEN_BYTE_ARRAY || leaf.type_length > 0, "a type has no length");
    return switch (leaf.type) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> leaf.type_length;
      case BYTE_ARRAY -> 0;
    };
  }

  private static Optional<String> whyUnreadable(Node field) {
    if (field.withDescendants().anyMatch(node -> node.columns().isEmpty())) {
      return Optional.of("has a struct with no members");
    } else if (field.withDescendants().anyMatch(Node::hasNamesakes)) {
      return Optional.of("has a struct with two members of one name");
    }
    return field
        .withDescendants()
        .map(node -> node.element().logicalType)
        .filter(type -> type != null && type.isSetVARIANT())
        .findAny()
        .map(_ -> "is a variant, which Sluice does not read");
  }

  /** What repeats with no list around it is a list of itself. */
  private static Shape shapeOf(Node node) {
    return node.isRepeated() ? sequenceOf(node, shapeOfOne(node)) : shapeOfOne(node);
  }

  private static Shape.Sequence sequenceOf(Node repeated, Shape element) {
    return new Shape.Sequence(repeated.columns(), repeated.level() - 1, repeated.depth(), element);
  }

  private static Shape shapeOfOne(Node node) {
    if (node.children().isEmpty()) {
      return new Shape.Scalar(node.columns(), node.level());
    } else if (node.hasOneRepeatedChild() && (node.isList() || node.isMap())) {
      Node repeated = node.children().getFirst();
      List<Node> parts = repeated.children();
      if (node.isMap() && parts.size() == 2) {
        Shape.Sequence entries = sequenceOf(repeated, structOf(repeated, List.of("key", "value")));
        // A JSON object's keys are scalars.
        return shapeOf(parts.getFirst()) instanceof Shape.Scalar
            ? new Shape.Mapping(node.columns(), node.level(), entries)
            : entries;
      }
      return sequenceOf(
          repeated, isWrapper(repeated, node) ? shapeOf(parts.getFirst()) : shapeOfOne(repeated));
    }
    return structOf(node, node.children().stream().map(child -> child.element().name).toList());
  }

  /** By the format's rules for old files, in which what repeats may be the element itself. */
  private static boolean isWrapper(Node repeated, Node list) {
    String name = repeated.element().name;
    return repeated.children().size() == 1
        && !repeated.hasOneRepeatedChild()
        && !name.equals("array")
        && !name.equals(list.element().name + "_tuple");
  }

  private static Shape structOf(Node node, List<String> names) {
    List<Shape> members = node.children().stream().map(Schema::shapeOf).toList();
    return new Shape.Struct(node.columns(), node.level(), names, members);
  }
}
