package org.stackroom;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class StackroomApplication {

    public static void main(String[] args) {
        SpringApplication.run(StackroomApplication.class, args);
    }
}
