package weka.classifiers.meta;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class AdaCostTest extends AbstractClassifierTest {
  public AdaCostTest(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    AdaCost classifier = new AdaCost();
    classifier.setCostRatio(3);
    classifier.setPositiveLabel("class1");
    return classifier;
  }
}
