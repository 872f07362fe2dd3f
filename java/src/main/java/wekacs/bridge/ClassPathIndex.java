package wekacs.bridge;

import java.io.File;
import java.lang.reflect.Field;
import java.util.Hashtable;
import java.util.jar.Manifest;
import weka.core.ClassCache;
import weka.core.ClassDiscovery;

/**
 * The index in which Weka 3.7.11 looks up every class that an option names. Its own can be built
 * only on Java 8, and that release alone cannot be told to do without.
 */
public final class ClassPathIndex {
  private ClassPathIndex() {}

  public static void install() throws ReflectiveOperationException {
    Field index = ClassDiscovery.class.getDeclaredField("m_ClassCache");
    index.setAccessible(true);
    index.set(null, new Index());
  }

  /** Runs a class's main method with the index in place. */
  public static void main(String[] words) throws Throwable {
    install();
    WithPackages.runMain(words);
  }

  private static final class Index extends ClassCache {
    /** Weka's own expects every jar to have a manifest. */
    @Override
    protected void initFromManifest(Manifest manifest) {
      if (manifest != null) {
        super.initFromManifest(manifest);
      }
    }

    @Override
    protected void initialize() {
      m_Cache = new Hashtable<>();
      for (String part : System.getProperty("java.class.path").split(File.pathSeparator)) {
        initFromClasspathPart(part);
      }
    }
  }
}
