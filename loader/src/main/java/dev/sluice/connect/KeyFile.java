package dev.sluice.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Reads a private key as OpenSSL writes it: PKCS #8, or the older RSA and EC forms, each plain or
 * encrypted. The JDK reads only the first, and not with the cipher that {@code openssl req} uses.
 */
final class KeyFile {
  private static final Pattern OLD_ENCRYPTION = Pattern.compile("DEK-Info: *([\\w-]+),(\\w+)");

  // Object identifiers of RFC 8018, in DER.
  private static final String PBES2 = "2a864886f70d01050d";
  private static final String PBKDF2 = "2a864886f70d01050c";
  private static final Map<String, String> DIGESTS =
      Map.of(
          "2a864886f70d0207", "SHA1",
          "2a864886f70d0208", "SHA224",
          "2a864886f70d0209", "SHA256",
          "2a864886f70d020a", "SHA384",
          "2a864886f70d020b", "SHA512");

  private enum BlockCipher {
    DES_EDE3_CBC("2a864886f70d0307", "DESede", 24),
    AES_128_CBC("608648016503040102", "AES", 16),
    AES_192_CBC("608648016503040116", "AES", 24),
    AES_256_CBC("60864801650304012a", "AES", 32);

    final String identifier;
    final String algorithm;
    final int keyBytes;

    BlockCipher(String identifier, String algorithm, int keyBytes) {
      this.identifier = identifier;
      this.algorithm = algorithm;
      this.keyBytes = keyBytes;
    }

    static BlockCipher of(String nameOrIdentifier) throws NoSuchAlgorithmException {
      for (BlockCipher cipher : values()) {
        if (cipher.identifier.equals(nameOrIdentifier)
            || cipher.name().equals(nameOrIdentifier.replace('-', '_'))) {
          return cipher;
        }
      }
      throw new NoSuchAlgorithmException(nameOrIdentifier);
    }

    byte[] decrypt(byte[] key, byte[] iv, byte[] encrypted) throws GeneralSecurityException {
      Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
      var secret = new SecretKeySpec(key, 0, keyBytes, algorithm);
      cipher.init(Cipher.DECRYPT_MODE, secret, new IvParameterSpec(iv));
      return cipher.doFinal(encrypted);
    }
  }

  /** Asked only if the key is encrypted. */
  interface Password {
    char[] get() throws IOException;
  }

  private KeyFile() {}

  /** The certificate's public key says what kind of key this is, which the older forms do not. */
  static PrivateKey read(Path file, PublicKey publicKey, Password password) throws IOException {
    Pem block = Pem.read(file, "PRIVATE KEY").get(0);
    requirePrivate(file);
    boolean encrypted = false;
    try {
      byte[] key = block.content();
      Matcher old = OLD_ENCRYPTION.matcher(block.headers());
      if (old.find()) {
        encrypted = true;
        key = decryptOld(key, old.group(1), HexFormat.of().parseHex(old.group(2)), password.get());
      } else if (Der.parse(key).item(0).tag() == Der.SEQUENCE) {
        encrypted = true;
        key = decrypt(key, password.get());
      }
      return KeyFactory.getInstance(publicKey.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(asPkcs8(key, publicKey)));
    } catch (NoSuchAlgorithmException e) {
      throw new IOException(
          "Java lacks the cipher of the key " + file + ". Convert it with openssl pkcs8 -topk8.",
          e);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          encrypted
              ? "sslpassword does not open the key " + file + ", or it is not the certificate's."
              : "The key " + file + " is damaged, or is not the certificate's.",
          e);
    }
  }

  private static byte[] asPkcs8(byte[] key, PublicKey publicKey) {
    if (Der.parse(key).item(1).tag() == Der.SEQUENCE) {
      return key;
    }
    Der version = new Der(Der.INTEGER, new byte[1]);
    Der algorithm = Der.parse(publicKey.getEncoded()).item(0);
    return Der.sequence(version, algorithm, new Der(Der.OCTET_STRING, key)).encoded();
  }

  private static byte[] decrypt(byte[] encoded, char[] password)
      throws GeneralSecurityException, IOException {
    Der key = Der.parse(encoded);
    if (!key.item(0).item(0).hex().equals(PBES2)) {
      var info = new EncryptedPrivateKeyInfo(encoded);
      var secrets = SecretKeyFactory.getInstance(info.getAlgName());
      return info.getKeySpec(secrets.generateSecret(new PBEKeySpec(password))).getEncoded();
    }
    Der derivation = key.item(0).item(1).item(0);
    Der encryption = key.item(0).item(1).item(1);
    if (!derivation.item(0).hex().equals(PBKDF2)) {
      throw new NoSuchAlgorithmException(derivation.item(0).hex());
    }
    List<Der> settings = derivation.item(1).items();
    Der last = settings.get(settings.size() - 1);
    String digest = last.tag() == Der.SEQUENCE ? DIGESTS.get(last.item(0).hex()) : "SHA1";
    BlockCipher cipher = BlockCipher.of(encryption.item(0).hex());
    byte[] salt = settings.get(0).content();
    int rounds = derivation.item(1).item(1).intValue();
    byte[] secret =
        SecretKeyFactory.getInstance("PBKDF2WithHmac" + digest)
            .generateSecret(new PBEKeySpec(password, salt, rounds, cipher.keyBytes * Byte.SIZE))
            .getEncoded();
    return cipher.decrypt(secret, encryption.item(1).content(), key.item(1).content());
  }

  /** The key is a chain of MD5 digests, salted with the start of the IV. */
  private static byte[] decryptOld(byte[] encrypted, String cipherName, byte[] iv, char[] password)
      throws GeneralSecurityException {
    BlockCipher cipher = BlockCipher.of(cipherName);
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    var secret = new ByteArrayOutputStream();
    for (byte[] digest = {}; secret.size() < cipher.keyBytes; secret.writeBytes(digest)) {
      md5.update(digest);
      md5.update(new String(password).getBytes(UTF_8));
      md5.update(iv, 0, 8);
      digest = md5.digest();
    }
    return cipher.decrypt(secret.toByteArray(), iv, encrypted);
  }

  /** As in libpq, only a key that root owns may be shared with a group. */
  private static void requirePrivate(Path file) throws IOException {
    var posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    if (posix == null) {
      return;
    }
    PosixFileAttributes attributes = posix.readAttributes();
    String mode = PosixFilePermissions.toString(attributes.permissions());
    boolean rootOwns = attributes.owner().getName().equals("root");
    if (!mode.endsWith("------") && !(rootOwns && mode.endsWith("r-----"))) {
      throw new IOException("Others have access to the key " + file + ". Give it mode 0600.");
    }
  }
}
