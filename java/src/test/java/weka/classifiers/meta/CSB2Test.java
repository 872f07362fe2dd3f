package weka.classifiers.meta;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class CSB2Test extends AbstractClassifierTest {
  public CSB2Test(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    CSB2 classifier = new CSB2();
    classifier.setCostRatio(3);
    classifier.setPositiveLabel("class1");
    return classifier;
  }
}
