package dev.sluice.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A certificate and its key as PEM files, made with the JDK alone. */
record SelfSignedCertificate(Path certificate, Path key) {
  static SelfSignedCertificate create(Path folder, String name, String algorithm) throws Exception {
    Path store = folder.resolve(name + ".p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command = new ArrayList<>(List.of(keytool, "-genkeypair", "-keystore", store.toString()));
    command.addAll(List.of("-storepass", "unused", "-keyalg", algorithm, "-dname", "CN=" + name));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

    char[] password = "unused".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    return new SelfSignedCertificate(
        pem(
            folder.resolve(name + ".crt"),
            "CERTIFICATE",
            keys.getCertificate("mykey").getEncoded()),
        pem(
            folder.resolve(name + ".key"),
            "PRIVATE KEY",
            keys.getKey("mykey", password).getEncoded()));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    Files.write(
        file, List.of("-----BEGIN " + label + "-----", base64, "-----END " + label + "-----"));
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }
}
