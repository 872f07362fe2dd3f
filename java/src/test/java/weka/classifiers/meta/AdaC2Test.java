package weka.classifiers.meta;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class AdaC2Test extends AbstractClassifierTest {
  public AdaC2Test(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    AdaC2 classifier = new AdaC2();
    classifier.setCostRatio(3);
    classifier.setPositiveLabel("class1");
    return classifier;
  }
}
