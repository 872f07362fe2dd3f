package weka.classifiers.meta;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class ClassBalancedWeightingTest extends AbstractClassifierTest {
  public ClassBalancedWeightingTest(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    ClassBalancedWeighting classifier = new ClassBalancedWeighting();
    classifier.setCostRatio(3);
    classifier.setPositiveLabel("class1");
    return classifier;
  }
}
