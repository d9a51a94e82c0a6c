package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One block of a PEM file. A file may mix certificates, keys and revocation lists.
 *
 * @param label what follows BEGIN; empty if the file is binary
 * @param headers the lines before the Base64, which only an old encrypted key has
 */
@SuppressWarnings("ArrayRecordComponent")
record Pem(String label, String headers, byte[] content) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-----BEGIN ([A-Z0-9 ]+)-----\\s*((?:[\\w-]+:.*\\s+)*)([A-Za-z0-9+/=\\s]*)-----END ");

  /** The blocks whose label ends as given, or the whole of a binary file. Never none. */
  static List<Pem> read(Path file, String kind) throws IOException {
    byte[] bytes;
    try (var in = new FileInputStream(file.toFile())) {
      bytes = in.readAllBytes();
    } catch (IOException e) {
      throw new IOException("Cannot read " + e.getMessage() + ".", e);
    }
    List<Pem> blocks = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(new String(bytes, ISO_8859_1)); block.find(); ) {
      if (block.group(1).endsWith(kind)) {
        try {
          byte[] content = Base64.getMimeDecoder().decode(block.group(3));
          blocks.add(new Pem(block.group(1), block.group(2), content));
        } catch (IllegalArgumentException e) {
          throw damaged(file, e);
        }
      }
    }
    if (!blocks.isEmpty()) {
      return List.copyOf(blocks);
    } else if (bytes.length > 0 && bytes[0] == Der.SEQUENCE) {
      return List.of(new Pem("", "", bytes));
    }
    throw new IOException(file + " holds no " + kind + " in PEM form.");
  }

  static List<X509Certificate> certificates(Path file) throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    try {
      var factory = CertificateFactory.getInstance("X.509");
      for (Pem block : read(file, "CERTIFICATE")) {
        for (var each : factory.generateCertificates(new ByteArrayInputStream(block.content))) {
          certificates.add((X509Certificate) each);
        }
      }
    } catch (GeneralSecurityException e) {
      throw damaged(file, e);
    }
    return certificates;
  }

  static List<X509CRL> revocationLists(Path file) throws IOException {
    List<X509CRL> lists = new ArrayList<>();
    try {
      var factory = CertificateFactory.getInstance("X.509");
      for (Pem block : read(file, "X509 CRL")) {
        lists.add((X509CRL) factory.generateCRL(new ByteArrayInputStream(block.content)));
      }
    } catch (GeneralSecurityException e) {
      throw damaged(file, e);
    }
    return lists;
  }

  private static IOException damaged(Path file, Exception cause) {
    return new IOException(file + " is damaged: " + cause.getMessage(), cause);
  }
}
